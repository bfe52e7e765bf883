slug: what-will-descent-do
title: Will it converge?
topics: [convergence, learning-rate]
difficulty: medium
parameters:
  a: [1, 2, 2.5, 4, 5, 10]
  c: {from: 1, to: 8}
  gap: [-3, -2, 2, 3]
  w0: c + gap
  reach: [0.2, 0.4, 0.6, 0.8, 1.2, 1.4, 1.6, 1.8, 2, 2.2, 2.4, 3]
  eta: reach/(2*a)
loss: a*(w - c)^2
weights: {w: w0}
optimizer: {name: gd, lr: eta}
prompt: Gradient descent runs on this loss for a very long time.
parts:
  - {name: fate, ask: behaviour}
