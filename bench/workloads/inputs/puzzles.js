// Backtracking, dynamic programming, closures and a calculator that parses with regular expressions.
var seed = 1;
function random(n) { return (seed = seed * 48271 % 2147483647) % n; }

function queens(all, columns, left, right) {
  var count = columns === all ? 1 : 0;
  for (var free = all & ~(columns | left | right); free; free &= free - 1) {
    var bit = free & -free;
    count += queens(all, columns | bit, (left | bit) << 1, (right | bit) >> 1);
  }
  return count;
}

function distance(a, b) {
  var row = [], i, j;
  for (j = 0; j <= b.length; j++) row.push(j);
  for (i = 0; i < a.length; i++) {
    var next = [i + 1];
    for (j = 0; j < b.length; j++)
      next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (a.charAt(i) === b.charAt(j) ? 0 : 1)));
    row = next;
  }
  return row.pop();
}

function formula(depth) {
  if (!depth) return String(1 + random(99));
  return "(" + formula(depth - 1) + "+-*".charAt(random(3)) + formula(depth - 1) + ")";
}

var operators = {
  "+": function (a, b) { return function () { return a() + b(); }; },
  "-": function (a, b) { return function () { return a() - b(); }; },
  "*": function (a, b) { return function () { return a() * b() % 1009; }; }
};
function calculate(text) {
  var tokens = text.match(/\d+|[-+*(]/g), at = 0;
  return (function parse() {
    var token = tokens[at++];
    if (token !== "(") return function () { return parseInt(token, 10); };
    var left = parse();
    return operators[tokens[at++]](left, parse());
  })()();
}

function round() {
  return JSON.stringify([queens(255, 0, 0, 0), distance(formula(4), formula(4)), calculate(formula(8))]);
}
