slug: find-a-fast-rate
title: Choose a rate that gets there in time
topics: [learning-rate]
difficulty: hard
parameters:
  a: {from: 2, to: 12}
  c: {from: 1, to: 9}
  gap: [-6, -4, 4, 6]
  w0: c + gap
loss: a*(w - c)^2
weights: {w: w0}
optimizer: {name: gd}
prompt: There are many right answers. Yours is marked by running it.
parts:
  - {name: rate, ask: find_rate, within: 0.01, steps: 5}
