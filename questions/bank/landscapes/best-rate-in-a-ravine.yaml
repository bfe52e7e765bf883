slug: best-rate-in-a-ravine
title: The best compromise in a ravine
topics: [ravine, learning-rate]
difficulty: hard
parameters:
  a: [0.5, 1, 1.5, 2, 3]
  k: {from: 6, to: 30}
  p: {from: 2, to: 5}
loss: a*w1^2 + k*w2^2
weights: {w1: p, w2: 1}
optimizer: {name: gd}
prompt: Each weight's error shrinks by its own ratio, and the slower one sets the pace.
parts:
  - {name: bound, ask: max_rate}
  - {name: best, ask: best_rate}
