/// The quick ways through a column, each beside the obvious one.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/key_index.hpp"
#include "sharing/collisions.hpp"
#include "support/catch.hpp"
#include "table/column_builder.hpp"
#include "table/number_summary.hpp"
#include "table/text_index.hpp"

using namespace epitome;
using namespace epitome::detail;

TEST_CASE("a column of numbers has the bits that strtod gives each cell") {
    Random random(2);
    std::vector<std::string> cells;
    std::vector<double> expected;
    while (cells.size() < 20'000) {
        std::string text(1 + random.below(cells.size() % 2 == 0 ? 10 : 15), ' ');
        std::ranges::generate(text, [&] { return "01234567890123456789..-"[random.below(23)]; });
        char* end = nullptr;
        if (double const value = std::strtod(text.c_str(), &end); *end == '\0') {
            cells.push_back(text);
            expected.push_back(value);
        }
    }
    std::vector<std::string_view> views(cells.begin(), cells.end());
    auto const bits = std::bit_cast<std::uint64_t, double>;
    CHECK(std::ranges::equal(column_as_spelt(views, {}).numbers, expected, {}, bits, bits));
    for (auto const* const word : {"1.2.3", "1-2", "--1", "1:", "12,5", "-.", "1\xB0"}) {
        views[777] = word;
        CHECK(column_as_spelt(views, {}).kind == Column::Kind::text);
    }
}

TEST_CASE("values are ranked as a sorted set has them, after NaN") {
    Random random(3);
    for (std::size_t const kinds : {1, 3, 200, 5000}) {
        std::vector<double> values(3000);
        std::ranges::generate(values,
                              [&] { return (static_cast<double>(random.below(kinds)) - 1) / 4; });
        std::set const sorted(values.begin(), values.end());
        values.push_back(std::nan(""));
        auto const [distinct, ranks] = rank_values(values);
        REQUIRE(std::ranges::equal(std::span(distinct).subspan(1), sorted));
        CHECK(ranks.back() == 0);
        for (std::size_t i = 0; i + 1 < values.size(); ++i) {
            REQUIRE(distinct[ranks[i]] == values[i]);
        }
    }
}

TEST_CASE("a far value is found wherever it stands, with its first row") {
    Random random(4);
    for (int trial = 0; trial < 50; ++trial) {
        std::vector<double> values(2000);
        std::ranges::generate(values, [&] { return 1 + static_cast<double>(random.below(9)); });
        std::size_t const row = random.below(1000);
        values[row] = values[row + 1 + random.below(999)] = trial % 2 == 0 ? 1e6 : -1e6;
        Extremes extremes;
        extremes.note(values, 10);
        REQUIRE(extremes.outlier().has_value());
        CHECK(extremes.outlier()->row == 10 + row);
        CHECK(extremes.highest().value == std::ranges::max(values));
        CHECK(extremes.lowest().value == std::ranges::min(values));
    }
}

TEST_CASE("the items with equal hashes are those that a map brings together") {
    Streaming const streaming;
    Random random(5);
    for (std::uint32_t const count : {0, 1, 50, 300'000}) {
        std::vector<std::uint64_t> hashes(count);
        std::vector<std::uint32_t> numbers(count);
        std::map<std::uint64_t, std::set<std::uint64_t>> by_hash;
        for (std::uint32_t i = 0; i < count; ++i) {
            hashes[i] = mix_bits(random.below(std::uint64_t{5} * count));
            numbers[i] = i;
            by_hash[hashes[i]].insert(2 * i + 1);
        }
        std::set<std::set<std::uint64_t>> expected;
        for (auto const& [hash, items] : by_hash) {
            if (items.size() > 1) {
                expected.insert(items);
            }
        }
        Collisions collisions(std::size_t{2} * count, streaming);
        collisions.add(hashes, numbers, 2, 1);
        std::set<std::set<std::uint64_t>> found;
        collisions.for_each([&](auto items) { found.emplace(items.begin(), items.end()); });
        CHECK((found == expected));
    }
}

TEST_CASE("texts are numbered by their first appearance, one by one or many at once") {
    Random random(6);
    std::vector<std::string> texts(5000);
    std::map<std::string, std::int32_t> seen;
    std::vector<std::int32_t> expected;
    TextIndex singly;
    for (auto& text : texts) {
        text.resize(random.below(20), 'a');
        std::ranges::for_each(text, [&](char& c) { c = random.below(12) == 0 ? 'b' : c; });
        expected.push_back(seen.try_emplace(text, std::ssize(seen)).first->second);
        REQUIRE(singly.number_of(text) == expected.back());
    }
    std::vector<std::int32_t> numbers;
    TextIndex().add_numbers(std::vector<std::string_view>(texts.begin(), texts.end()), numbers);
    CHECK(numbers == expected);
}
