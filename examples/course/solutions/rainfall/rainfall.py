import csv

import matplotlib.pyplot as plt

totals = {}
with open("rain.csv", newline="") as file:
    for row in csv.DictReader(file):
        totals[row["month"]] = totals.get(row["month"], 0) + float(row["mm"])

plt.bar(list(totals), list(totals.values()))
plt.title("Rainfall")
plt.ylabel("mm")
plt.show()
