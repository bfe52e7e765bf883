slug: gradient-of-the-mean
title: The gradient of the mean squared error
topics: [gradient, line-fit]
difficulty: medium
parameters:
  m: {from: 3, to: 11}
  d1: {from: -2, to: 3}
  d2: {from: -3, to: 3}
  d4: {from: -3, to: 3}
  gap: [-2, -1, 1, 2]
  w0: m + gap
data: {x: [1, 2, 3, 4], y: [m + d1, 2*m + d2, 3*m, 4*m + d4]}
loss: mean((w*x - y)^2)
weights: {w: w0}
prompt: The line $wx$ is being fitted to four points.
parts:
  - {name: grad, ask: gradient, prompt: "Give the gradient, as a sum over the data or with the numbers put in."}
  - {name: value, ask: slope}
