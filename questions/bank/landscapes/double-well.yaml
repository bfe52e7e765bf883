slug: double-well
title: Which well does it fall into?
topics: [local-minima, convergence]
difficulty: medium
parameters:
  left: {from: -4, to: 1}
  width: {from: 2, to: 5}
  right: left + width
  place: [-0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 1.1]
  w0: left + place*width
  eta: [0.002, 0.005]
require: ["left != 0", "right != 0"]
loss: (w - left)^2*(w - right)^2
weights: {w: w0}
optimizer: {name: gd, lr: eta}
prompt: This loss has two minima with a hump between them. The rate is small enough not to jump the hump.
parts:
  - {name: end, ask: limit}
