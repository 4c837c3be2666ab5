import sys

with open(sys.argv[1]) as file:
    _, width, height, _, *values = file.read().split()
width, height = int(width), int(height)
pixels = [values[start : start + 3] for start in range(0, len(values), 3)]
rows = [pixels[start : start + width] for start in range(0, len(pixels), width)]

with open(sys.argv[2], "w") as file:
    print("P3", width, height, 255, file=file)
    for row in reversed(rows):
        print(*(value for pixel in reversed(row) for value in pixel), file=file)
