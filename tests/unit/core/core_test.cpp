#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <map>
#include <numeric>
#include <thread>

#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "epitome/core/matrix.hpp"
#include "epitome/core/random.hpp"
#include "support/catch.hpp"

using namespace epitome;

TEST_CASE("an input error leads with its file and line") {
    CHECK(std::string(InputError({"a.csv", 7}, "bad").what()) == "a.csv:7: bad");
    CHECK(std::string(InputError({"a.csv"}, "bad").what()) == "a.csv: bad");
    CHECK_THROWS_AS(Matrix<int>(std::vector<int>(5), 2, 3), InputError);
}

TEST_CASE("names match in any case, and a misspelt one gets the nearest") {
    std::vector<std::string> const known = {"set-median", "hmp"};
    CHECK(index_of_name("method", "Set_Median", known) == 0);
    CHECK_THROWS_WITH(index_of_name("method", "hpm", known),
                      ContainsSubstring("did you mean 'hmp'"));
}

TEST_CASE("swapped neighbours count as one slip") {
    std::vector<std::string> const known = {"sex", "age"};
    CHECK_THAT(unknown_name_message("column", "aeg", known),
               ContainsSubstring("did you mean 'age'"));
}

TEST_CASE("key 0 gives SplitMix64's published sequence") {
    Random random(0);
    CHECK(random.bits() == 0xe220a8397b1dcdaf);
    CHECK(random.bits() == 0x6e789e6aa1b965f4);
}

TEST_CASE("shuffles are uniform and normal draws have unit variance") {
    constexpr int draws = 60000;
    Random random(derive_key(1, "test"));
    std::map<std::array<int, 3>, int> counts;
    double squares = 0;
    for (int i = 0; i < draws; ++i) {
        std::array order = {0, 1, 2};
        random.shuffle(order);
        ++counts[order];
        double const x = random.normal();
        squares += x * x;
    }
    REQUIRE(counts.size() == 6);
    for (auto const& [order, count] : counts) {
        CHECK(count == Approx(draws / 6.0).epsilon(0.04));
    }
    CHECK(squares / draws == Approx(1).epsilon(0.03));
}

TEST_CASE("a parallel loop visits each index once and reports on the calling thread") {
    std::vector<int> visits(1000);
    auto const caller = std::this_thread::get_id();
    bool reported_elsewhere = false;
    Execution const execution{
        3, [&](double) { reported_elsewhere |= std::this_thread::get_id() != caller; }};
    parallel_for(visits.size(), execution, [&](std::size_t i, int) { ++visits[i]; });
    CHECK(std::ranges::count(visits, 1) == 1000);
    CHECK_FALSE(reported_elsewhere);
}

TEST_CASE("a parallel loop rethrows the failure of the least index") {
    auto const fail_from_ten = [](std::size_t i, int) {
        if (i >= 10) {
            throw InputError(std::to_string(i));
        }
    };
    CHECK_THROWS_WITH(parallel_for(100, {.threads = 3}, fail_from_ten), "10");
}

TEST_CASE("short text is a number exactly if strtod reads it all, and has that value") {
    Random random(5);
    std::string_view const letters = "01234567890123456789..-,/:\xB0\xFF";
    int numbers = 0;
    for (int trial = 0; trial < 100'000; ++trial) {
        std::string text(1 + random.below(10), ' ');
        std::ranges::generate(text, [&] { return letters[random.below(letters.size())]; });
        char* end = nullptr;
        double const expected = std::strtod(text.c_str(), &end);
        bool const is_number = *end == '\0';
        numbers += is_number ? 1 : 0;
        char const decimal = trial % 2 == 0 ? '.' : ',';
        for (char& letter : text) {
            letter = letter == '.' ? decimal : letter == decimal ? '.' : letter;
        }
        auto const found = parse_number(text, decimal);
        if (found.has_value() != is_number ||
            (found &&
             std::bit_cast<std::uint64_t>(*found) != std::bit_cast<std::uint64_t>(expected))) {
            FAIL(text);
        }
    }
    CHECK(numbers > 20'000);
}

TEST_CASE("UTF-8 has no cut, overlong or surrogate sequence") {
    CHECK((is_utf8("") && is_utf8("plain") && is_utf8("caf\xC3\xA9 \xF0\x9F\x98\x80")));
    CHECK(is_utf8("a long start, \xE2\x82\xAC, and a long end"));
    CHECK_FALSE(is_utf8("a long start, \xC3\xA9, and then \xA9 alone"));
    for (auto const* const bad :
         {"caf\xE9", "\xC3", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
        CHECK_FALSE(is_utf8(bad));
        CHECK(composed(bad) == bad);
    }
    CHECK(composed("cafe\xCC\x81") == "caf\xC3\xA9");
}
