#include "core/student.hpp"

#include <boost/math/distributions/students_t.hpp>

namespace epitome::detail {

double student_tail(double t, double freedom) {
    return cdf(complement(boost::math::students_t(freedom), t));
}

double student_quantile(double share, double freedom) {
    return quantile(boost::math::students_t(freedom), share);
}

}  // namespace epitome::detail
