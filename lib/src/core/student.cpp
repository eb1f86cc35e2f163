#include "core/student.hpp"

#include <algorithm>
#include <cmath>

#include <boost/math/distributions/students_t.hpp>

namespace epitome::detail {

double student_tail(double t, double freedom) {
    return cdf(complement(boost::math::students_t(freedom), t));
}

double student_quantile(double share, double freedom) {
    return quantile(boost::math::students_t(freedom), share);
}

std::pair<double, double> wilson_interval(double share, double rows, double quantile) {
    double const pull = quantile * quantile / rows;
    double const half = std::sqrt(pull * share * (1 - share) + pull * pull / 4);
    return {std::clamp((share + pull / 2 - half) / (1 + pull), 0.0, share),
            std::clamp((share + pull / 2 + half) / (1 + pull), share, 1.0)};
}

}  // namespace epitome::detail
