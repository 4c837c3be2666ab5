echo $((-7 / 2)) # expect: -3
echo $((010))    # expect: 8
