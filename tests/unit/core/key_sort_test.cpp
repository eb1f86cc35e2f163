#include "core/key_sort.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "core/in_order.hpp"
#include "epitome/core/random.hpp"
#include "support/catch.hpp"

using namespace epitome;
using detail::Keyed;

TEST_CASE("keys of any spread are sorted as a stable sort does it") {
    Random random(1);
    for (int trial = 0; trial < 300; ++trial) {
        std::vector<Keyed> items(random.below(trial % 10 == 0 ? 20000 : 100));
        auto const mask = random.bits() & random.bits() & (trial % 2 == 0 ? random.bits() : ~0ULL);
        for (std::size_t i = 0; i < items.size(); ++i) {
            items[i] = {(random.bits() & mask) >> (trial % 3 == 0 ? random.below(64) : 0), i};
        }
        auto expected = items;
        auto room = items;
        std::ranges::stable_sort(expected, {}, &Keyed::key);
        detail::sort_by_key(items, room);
        REQUIRE(std::ranges::equal(items, expected, {}, &Keyed::value, &Keyed::value));
    }
}

TEST_CASE("the keys of numbers have their order") {
    constexpr double huge = std::numeric_limits<double>::infinity();
    std::vector const numbers = {-huge, -2.5, -1e-300, 0.0, 1e-300, 1.0, huge};
    for (std::size_t i = 1; i < numbers.size(); ++i) {
        CHECK(detail::key_of_number(numbers[i - 1]) < detail::key_of_number(numbers[i]));
    }
    CHECK(detail::key_of_number(-0.0) == detail::key_of_number(0.0));
}

TEST_CASE("work is finished in order, and a failure leaves no thread waiting") {
    std::vector<std::size_t> finished;
    auto const run = [&](std::size_t failing) {
        detail::parallel_in_order(
            500, {.threads = 4}, std::size_t{0},
            [&](std::size_t index, std::size_t& held) {
                if (index == failing) {
                    throw std::runtime_error("failed");
                }
                held = index;
            },
            [&](std::size_t held) { finished.push_back(held); });
    };
    run(500);
    std::vector<std::size_t> expected(500);
    std::iota(expected.begin(), expected.end(), 0);
    CHECK(finished == expected);
    CHECK_THROWS_AS(run(20), std::runtime_error);
}
