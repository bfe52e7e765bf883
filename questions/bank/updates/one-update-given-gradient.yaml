slug: one-update-given-gradient
title: One update from a given gradient
topics: [update-rule]
difficulty: easy
parameters:
  w0: {from: 2, to: 15}
  g: {from: -20, to: 20, step: 2}
  eta: [0.05, 0.1, 0.2, 0.25]
require: ["abs(g) >= 4"]
gradient: {w: g}
weights: {w: w0}
optimizer: {name: gd, lr: eta}
hide: [rule]
prompt: A weight is being trained by gradient descent. Find its value after the next update.
parts:
  - {name: next, ask: update}
