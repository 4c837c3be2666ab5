echo first            # expect: first
trap 'echo last' EXIT # expect: last
