// Speaks the protocol of ../engines.py.
const decode = (word) => Buffer.from(word, "base64").toString();
const encode = (text) => Buffer.from(text).toString("base64");

function valueOf(match) {
  const named = Object.entries(match.groups ?? {}).filter(([name]) => !name.startsWith("_"));
  const groups = match.groups ? named.map(([, group]) => group) : match.slice(1);
  return groups.find((group) => group !== undefined) ?? match[0];
}

for (const line of require("fs").readFileSync(0, "ascii").trimEnd().split("\n")) {
  const [pattern, ...texts] = line.split(" ").map(decode);
  const regex = new RegExp(pattern, "gu");
  console.log(texts.map((text) => [...text.matchAll(regex)].map((m) => encode(valueOf(m)) + ",").join("")).join(" "));
}
