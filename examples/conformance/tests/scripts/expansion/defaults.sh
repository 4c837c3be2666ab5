empty=
echo "[${empty-unset}]"  # expect: []
echo "[${empty:-empty}]" # expect: [empty]
