#include "epitome/core/random.hpp"

#include <cmath>

namespace epitome {

// Marsaglia's polar method. Dropping its second value keeps the state one counter.
double Random::normal() {
    while (true) {
        double const x = 2 * uniform() - 1;
        double const y = 2 * uniform() - 1;
        double const square = x * x + y * y;
        if (square > 0 && square < 1) {
            return x * std::sqrt(-2 * std::log(square) / square);
        }
    }
}

}  // namespace epitome
