echo {a,b} # expect: {a,b}
