slug: momentum-against-plain
title: Momentum against plain descent
topics: [momentum, line-fit]
difficulty: medium
parameters:
  m: {from: 6, to: 12}
  d1: {from: -2, to: 2}
  d3: {from: -2, to: 2}
  gap: [-4, -3, -2, 2, 3, 4]
  w0: m + gap
data: {x: [1, 2, 3, 4], y: [m + d1, 2*m, 3*m + d3, 4*m]}
loss: mean((w*x - y)^2)
weights: {w: w0}
optimizer: {name: gd, lr: 0.01}
prompt: Two runs start from the same place, with the same rate. The second has momentum, in PyTorch's form.
parts:
  - {name: plain, ask: update, steps: 2}
  - {name: heavy, ask: update, steps: 2, optimizer: {name: momentum, beta: 0.9, form: pytorch}}
