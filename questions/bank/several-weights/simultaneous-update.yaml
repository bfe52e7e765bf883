slug: simultaneous-update
title: Updating two weights at once
topics: [two-weights, update-rule, line-fit]
difficulty: medium
parameters:
  y1: {from: 3, to: 7}
  y2: {from: 8, to: 12}
  y3: {from: 13, to: 18}
  w0: [1, 2, 3]
  b0: [0, 1]
  eta: [0.03, 0.06, 0.09]
data: {x: [1, 2, 3], y: [y1, y2, y3]}
loss: mean((w*x + b - y)^2)
weights: {w: w0, b: b0}
optimizer: {name: gd, lr: eta}
prompt: The line $wx + b$ is being fitted to three points.
parts:
  - {name: g, ask: slope}
  - {name: next, ask: update}
