/// The hand-written parsers on generated and on damaged input.
#include <algorithm>
#include <array>
#include <cmath>

#include "epitome/core/random.hpp"
#include "io/delimited.hpp"
#include "io/npy.hpp"
#include "io/table_file.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace epitome;
using Rows = std::vector<std::vector<std::string>>;

namespace {

std::string random_text(Random& random, std::string_view letters, std::size_t longest) {
    std::string text(random.below(longest + 1), ' ');
    std::ranges::generate(text, [&] { return letters[random.below(letters.size())]; });
    return text;
}

/// As RFC 4180 writes it, with blanks around it at times.
std::string written(std::string_view cell, char separator, Random& random) {
    std::string const padding(random.below(4) == 0 ? 1 : 0, ' ');
    bool const needs_quotes =
        cell.empty() || cell.find_first_of(std::string("\"\r\n\t") + separator) != cell.npos;
    if (!needs_quotes && random.below(2) == 0) {
        return padding + std::string(cell) + padding;
    }
    auto text = padding + '"';
    for (char const letter : cell) {
        text.append(letter == '"' ? 2 : 1, letter);
    }
    return text + '"' + padding;
}

/// Reads from a buffer of the exact size, so that a sanitizer sees any step past its end.
Rows cells_of(std::string_view text, char separator) {
    std::vector<char> const buffer(text.begin(), text.end());
    io::DelimitedReader reader({buffer.data(), buffer.size()}, separator, "f");
    Rows rows;
    for (io::Record record; reader.next(record);) {
        rows.emplace_back(record.cells.begin(), record.cells.end());
    }
    return rows;
}

std::string damaged(std::string text, std::string_view letters, Random& random) {
    for (auto edits = 1 + random.below(4); edits > 0 && !text.empty(); --edits) {
        auto const length = random.below(20) == 0 ? text.size() : random.below(3);
        text.replace(random.below(text.size()), length, random_text(random, letters, 2));
    }
    return text;
}

/// Whether the table was read. Anything but finite points or an InputError fails the test.
bool is_read(io::Path const& path) {
    try {
        std::vector<Message> warnings;
        auto const table = encode(io::open_table(path)->read({}, {}), {}, warnings);
        REQUIRE(
            std::ranges::all_of(table.points.values(), [](float x) { return std::isfinite(x); }));
        return true;
    } catch (InputError const& error) {
        REQUIRE(error.location().file == path.string());
        return false;
    }
}

}  // namespace

TEST_CASE("any cells come back as they were written, with their lines and bytes") {
    Random random(1);
    for (int trial = 0; trial < 3000; ++trial) {
        char const separator = ",;\t| "[random.below(5)];
        std::string const line_end = std::array{"\n", "\r\n", "\r"}[random.below(3)];
        Rows rows(1 + random.below(5));
        std::vector<std::string> records;
        std::string text;
        for (auto& row : rows) {
            auto& record = records.emplace_back();
            for (auto cells = 1 + random.below(4); cells > 0; --cells) {
                auto const inside = random_text(random, "abc123\xC3\xA9\x8D,;|\"\t \n\r\x01", 18);
                row.push_back(inside.empty() ? "" : 'x' + inside + 'y');
                record += written(row.back(), separator, random);
                record += cells > 1 ? std::string(1, separator) : line_end;
            }
            text += record;
        }
        CAPTURE(text);
        REQUIRE(cells_of(text, separator) == rows);
        REQUIRE(cells_of(text.substr(0, text.size() - line_end.size()), separator) == rows);

        io::DelimitedReader reader(text, separator, "f");
        std::size_t line = 1;
        io::Record record;
        for (auto const& bytes : records) {
            REQUIRE((reader.next(record) && record.bytes == bytes && record.line == line));
            for (std::size_t i = 0; i < bytes.size(); ++i) {
                line += bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n') ? 1 : 0;
            }
        }
    }
}

TEST_CASE("any bytes are cut into cells that hold no line end unless quoted, or are refused") {
    Random random(2);
    for (int trial = 0; trial < 20'000; ++trial) {
        auto const text = random_text(random, trial % 2 == 0 ? "a1,; \t\r\n\"" : "a1,; \t\r\n", 24);
        bool const has_quotes = text.find('"') != std::string::npos;
        CAPTURE(text);
        try {
            for (auto const& row : cells_of(text, io::detect_separator(text))) {
                for (auto const& cell : row) {
                    REQUIRE((has_quotes || cell.find_first_of("\r\n") == std::string::npos));
                }
            }
        } catch (InputError const&) {
            REQUIRE(has_quotes);
        }
    }
}

TEST_CASE(
    "a record is cut alike by the quick route and, near the end of a text, by the general one") {
    auto const first_record = [](std::string const& text, char separator) {
        io::Record record;
        io::DelimitedReader reader(text, separator, "f");
        reader.next(record);
        return std::tuple(std::vector<std::string>(record.cells.begin(), record.cells.end()),
                          std::string(record.bytes), record.line, record.last_line);
    };
    Random random(4);
    for (int trial = 0; trial < 20'000; ++trial) {
        char const separator = ",\t"[trial % 2];
        auto const text = random_text(random, "aa11,,,\t \r\n\"\"", 20) + "\nz\n";
        CAPTURE(text);
        try {
            auto const general = first_record(text, separator);
            REQUIRE(first_record(text + std::string(100, 'z'), separator) == general);
        } catch (InputError const&) {
            REQUIRE_THROWS_AS(first_record(text + std::string(100, 'z'), separator), InputError);
        }
    }
}

TEST_CASE("quotes inside a cell are text, and an open quote is named with its line") {
    CHECK(cells_of("5\" disk,\"so\" he said\n", ',') == Rows{{"5\" disk", "\"so\" he said"}});
    CHECK_THROWS_WITH(cells_of("a,b\n\n\"c,d\ne,f\n", ','), ContainsSubstring("f:3:"));
    CHECK_THROWS_WITH(cells_of("a,\"b\nc,\"d\"\n", ','), ContainsSubstring("f:1:"));
}

TEST_CASE("the separator is that on which the records agree") {
    CHECK(io::detect_separator("1,5;2,5\n3,5;4,5\n") == ';');
    CHECK(io::detect_separator("tags,n\na;b,1\nc;d,2\n") == ',');
    CHECK(io::detect_separator("Sales, by year\nyear\tsum\n1\t2\n3\t4\n") == '\t');
    CHECK(io::detect_separator(" 1  2\n10 20\n") == ' ');
    CHECK(io::detect_separator("x\n1\n") == ',');
}

TEST_CASE("a damaged table is read or refused by name") {
    testing::Scratch const scratch;
    std::vector<double> const values = {1, 2, 3, 5, 8, 13};
    auto const array =
        io::npy_header("<f8", std::array<std::size_t, 2>{3, 2}) +
        std::string(reinterpret_cast<char const*>(values.data()), 6 * sizeof(double));
    auto const [name, original, letters] =
        GENERATE_COPY(table<char const*, std::string, char const*>(
            {{"t.csv",
              "Title\n\n,a,b,c\n0,x,1.5,2024-01-02\n1,\"y\",NA,2024-03-04\n2,x,3,\nTotal,,4.5,\n",
              ",;\"\n\r\t #-.1e"},
             {"t.csv", "1;2,5\n3;4\n", ",;\"\n #a"},
             {"t.npy", array, "(),':90-TfiuO<>\xFF"}}));
    Random random(3);
    std::array<int, 2> outcomes{};
    for (int trial = 0; trial < 1500; ++trial) {
        auto const bytes = damaged(original, letters, random);
        CAPTURE(bytes);
        ++outcomes[is_read(scratch.write(name, bytes)) ? 1 : 0];
    }
    CHECK(std::ranges::min(outcomes) > 20);
}
