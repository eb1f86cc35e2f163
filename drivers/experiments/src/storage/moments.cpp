#include "experiments/moments.hpp"

#include <map>

#include <boost/math/distributions/students_t.hpp>

namespace epitome::experiments {

double Moments::margin() const {
    if (count_ < 2) {
        return undefined;
    }
    // A million settings mostly share one count, and a quantile takes microseconds.
    thread_local std::map<std::uint64_t, double> quantiles;
    auto const count = static_cast<double>(count_);
    auto const [quantile, is_new] = quantiles.try_emplace(count_);
    if (is_new) {
        quantile->second = boost::math::quantile(boost::math::students_t(count - 1), 0.975);
    }
    return quantile->second * standard_deviation() / std::sqrt(count);
}

}  // namespace epitome::experiments
