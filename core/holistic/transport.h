/* The holistic map from one MGGD to another: Monge-Kantorovich, then the shape transform. */
#pragma once

#include "core/holistic/kernels.h"
#include "core/holistic/mggd.h"

/* No direction is stretched by more than most_gain, on average. */
BhlTransport bhl_transport_new(const BhlMggd *source, const BhlMggd *example, double most_gain);
void bhl_transport_map(const BhlTransport *transport, const BhlColours *colours);
