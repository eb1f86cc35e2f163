#include "core/student.hpp"

#include <numbers>

#include "support/catch.hpp"

using namespace epitome::detail;

TEST_CASE("Student's t with one degree of freedom is Cauchy's distribution") {
    CHECK(student_tail(1, 1) == Approx(0.25));
    CHECK(student_quantile(2.0 / 3, 1) == Approx(std::numbers::inv_sqrt3));
}
