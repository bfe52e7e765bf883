slug: updates-needed
title: How many updates are needed?
topics: [convergence]
difficulty: hard
parameters:
  a: [1.5, 2, 3, 5, 7.5]
  c: {from: 2, to: 10}
  gap: [-5, -4, -3, -2, 2, 3, 4, 5]
  w0: c + gap
  eta: [0.01, 0.02, 0.03]
loss: a*(w - c)^2 + 1
weights: {w: w0}
optimizer: {name: gd, lr: eta}
prompt: Descent never quite reaches the minimum, but it gets as near as you like.
parts:
  - {name: count, ask: steps_needed, within: 0.01}
