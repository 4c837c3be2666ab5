// Says who has won on each tic-tac-toe board of the input.
const LINES = ["012", "345", "678", "036", "147", "258", "048", "246"];

for (const line of require("fs").readFileSync(0, "utf8").split("\n")) {
  if (line === "") continue;
  const cells = JSON.parse(line.replace(/'/g, '"')).flat();
  const holdsALine = (mark) => LINES.some((squares) => [...squares].every((i) => cells[i] === mark));
  const winner = ["X", "O"].find(holdsALine);
  console.log(winner ? `Someone has won and it's ${winner}` : "No one has won.");
}
