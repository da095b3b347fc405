# shellcheck shell=bash
# KISS FFT: recursive mixed-radix Fourier transforms, with strided complex arithmetic.
src=$(package kissfft)
compile -DNDEBUG -I"$src" -- "$src"/kiss_fft{,r,nd}.c "$(driver kissfft.c)"
size small 10
size medium 100
size large 1000
