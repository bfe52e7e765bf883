slug: trace-a-bowl
title: Three updates down a bowl
topics: [trace, update-rule]
difficulty: easy
parameters:
  a: [2, 3, 4]
  c: {from: 1, to: 9}
  k: {from: 1, to: 4}
  gap: [-6, -5, -4, -3, 3, 4, 5, 6]
  w0: c + gap
  eta: [0.05, 0.1]
loss: a*(w - c)^2 + k
weights: {w: w0}
optimizer: {name: gd, lr: eta}
prompt: Follow the descent. A slip costs only its own cell, if you carry on correctly from it.
parts:
  - {name: run, ask: trace, steps: 3, columns: [weights, gradient]}
