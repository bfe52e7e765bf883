slug: read-off-the-minimum
title: Reading off a minimum
topics: [minimum]
difficulty: easy
parameters:
  a: {from: 2, to: 7}
  c: {from: -9, to: 9}
  k: {from: 1, to: 9}
require: ["c != 0", "abs(c) != k"]
loss: a*(w - c)^2 + k
weights: [w]
prompt: A square is never negative, so this loss can be minimised by looking at it.
parts:
  - {name: least, ask: minimum}
