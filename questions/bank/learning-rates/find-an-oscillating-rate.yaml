slug: find-an-oscillating-rate
title: Choose a rate that zigzags in
topics: [learning-rate, convergence]
difficulty: medium
parameters:
  x: {from: 2, to: 9}
  y: {from: 3, to: 20}
  w0: [-2, -1, 0]
loss: 1/2*(w*x - y)^2
weights: {w: w0}
optimizer: {name: gd}
prompt: The model $wx$ is trained again and again on one example, $x = {{ x }}$, $y = {{ y }}$.
parts:
  - {name: rate, ask: find_rate, goal: converges_oscillating}
