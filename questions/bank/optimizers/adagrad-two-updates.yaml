slug: adagrad-two-updates
title: AdaGrad's shrinking steps
topics: [adaptive]
difficulty: hard
parameters:
  a: [1, 2, 3]
  c: {from: 1, to: 9}
  gap: [-4, -3, -2, 2, 3, 4]
  w0: c + gap
  eta: [0.4, 0.5, 0.8]
loss: a*(w - c)^2
weights: {w: w0}
optimizer: {name: adagrad, lr: eta}
prompt: AdaGrad divides each step by the size of all the gradients so far.
parts:
  - {name: run, ask: trace, steps: 2, columns: [weights, gradient, state]}
