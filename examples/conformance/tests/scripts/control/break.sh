for outer in 1 2; do
    for inner in a b; do
        echo "$outer$inner" # expect: 1a
        break 2
    done
done
