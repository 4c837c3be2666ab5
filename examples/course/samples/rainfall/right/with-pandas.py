import pandas as pd

totals = pd.read_csv("rain.csv").groupby("month", sort=False)["mm"].sum()
axes = totals.plot.bar(color="teal", figsize=(9, 4), title="Rainfall")
axes.set_ylabel("mm")
