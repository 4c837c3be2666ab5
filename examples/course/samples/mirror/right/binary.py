import sys

with open(sys.argv[1]) as file:
    _, width, height, _, *values = file.read().split()
width, height = int(width), int(height)
pixels = [values[start : start + 3] for start in range(0, len(values), 3)]

with open(sys.argv[2], "wb") as file:
    file.write(f"P6\n# mirrored\n{width} {height}\n255\n".encode())
    for y in range(height):
        for x in range(width):
            file.write(bytes(map(int, pixels[y * width + width - 1 - x])))
