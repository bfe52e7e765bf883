slug: bound-with-an-intercept
title: The safe rate for a line with an intercept
topics: [two-weights, learning-rate]
difficulty: hard
parameters:
  x2: [2, 3]
  x3: {from: 4, to: 6}
  x4: {from: 7, to: 9}
  m: {from: 2, to: 6}
  c: {from: 1, to: 4}
data: {x: [1, x2, x3, x4], y: [m + c, m*x2 + c + 1, m*x3 + c - 1, m*x4 + c]}
loss: mean((w*x + b - y)^2)
weights: {w: 0, b: 0}
optimizer: {name: gd}
prompt: With two weights, the steepest direction sets the limit. It is the Hessian's largest eigenvalue.
parts:
  - {name: bound, ask: max_rate}
