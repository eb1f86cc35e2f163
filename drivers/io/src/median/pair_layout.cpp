#include "pair_layout.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include <fmt/format.h>

#include "epitome/core/detail/text.hpp"

namespace epitome::io {
namespace {

using Words = std::span<std::string_view const>;
using namespace std::string_view_literals;

constexpr std::array source_words = {"source"sv,      "src"sv,   "from"sv,   "subject"sv,
                                     "entity1"sv,     "node1"sv, "id1"sv,    "left"sv,
                                     "alternative"sv, "item"sv,  "element"sv};
constexpr std::array target_words = {"target"sv, "tgt"sv,      "dst"sv,   "to"sv,
                                     "object"sv, "entity2"sv,  "node2"sv, "id2"sv,
                                     "right"sv,  "position"sv, "rank"sv,  "image"sv};
constexpr std::array confidence_words = {"confidence"sv, "conf"sv,   "score"sv,      "measure"sv,
                                         "similarity"sv, "weight"sv, "probability"sv};
constexpr std::array relation_words = {"relation"sv};
constexpr std::array own_output_words = {"votes"sv, "certain"sv};
constexpr std::array endings = {""sv,     "id"sv,     "iri"sv,  "uri"sv,
                                "name"sv, "entity"sv, "node"sv, "score"sv};

struct SampleRow {
    std::vector<std::string> cells;
    std::size_t line;
};

std::vector<SampleRow> first_rows(std::string_view text, Path const& path) {
    constexpr std::size_t sample_size = 20;
    std::vector<SampleRow> sample;
    for (TableRows row(text, path); sample.size() < sample_size && row.next();) {
        auto& cells = sample.emplace_back(SampleRow{{}, row.line()}).cells;
        for (std::size_t column = 0; column < std::max<std::size_t>(row.width(), 2); ++column) {
            cells.emplace_back(row[column]);
        }
    }
    return sample;
}

bool is_one_of(std::string_view cell, Words words) {
    auto name = detail::lower_case(cell);
    std::erase_if(name,
                  [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
    return std::ranges::any_of(words, [&](std::string_view word) {
        return name.starts_with(word) && std::ranges::count(endings, name.substr(word.size())) > 0;
    });
}

/// The column with the earliest of `words`.
std::optional<std::size_t> column_of(SampleRow const& row, Words words) {
    for (std::size_t word = 0; word < words.size(); ++word) {
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            if (is_one_of(row.cells[column], words.subspan(word, 1))) {
                return column;
            }
        }
    }
    return std::nullopt;
}

bool names_both_sides(SampleRow const& row) {
    return column_of(row, source_words) && column_of(row, target_words);
}

bool is_named_header(SampleRow const& row) {
    return names_both_sides(row) || column_of(row, confidence_words) >= 2U ||
           column_of(row, own_output_words) >= 2U;
}

bool is_guessed_header(std::span<SampleRow const> sample) {
    auto const is_word = [](std::string const& cell) {
        return std::ranges::none_of(
            cell, [](unsigned char byte) { return std::isdigit(byte) != 0 || byte == ':'; });
    };
    auto const is_number_or_iri = [](std::string const& cell) {
        return parse_decimal(cell) || cell.find(':') != std::string::npos;
    };
    auto const differs_in = [&](std::size_t column) {
        return std::ranges::all_of(sample.subspan(1), [&](SampleRow const& row) {
            return is_number_or_iri(row.cells[column]);
        });
    };
    return sample.size() > 2 && std::ranges::all_of(sample[0].cells, is_word) &&
           !sample[0].cells[1].empty() && (differs_in(0) || differs_in(1));
}

PairLayout layout_under(SampleRow const& header) {
    // pandas writes its index first, under no name.
    std::size_t const first = header.cells[0].empty() && header.cells.size() > 2 ? 1 : 0;
    PairLayout layout{first,        first + 1,  {}, column_of(header, relation_words),
                      header.cells, header.line};
    if (names_both_sides(header)) {
        layout.source = *column_of(header, source_words);
        layout.target = *column_of(header, target_words);
    }
    auto const named = column_of(header, confidence_words);
    if (named != layout.source && named != layout.target) {
        layout.confidence = named;
    }
    return layout;
}

/// A third column of numbers under a name that we do not know is still the confidence.
void take_third_column(PairLayout& layout, std::span<SampleRow const> data) {
    auto const third = std::max(layout.source, layout.target) + 1;
    auto const has_number = [&](SampleRow const& row) {
        return third < row.cells.size() && parse_decimal(row.cells[third]);
    };
    if (!layout.confidence && third < layout.header.size() &&
        !is_one_of(layout.header[third], own_output_words) &&
        std::ranges::any_of(data, has_number)) {
        layout.confidence = third;
    }
}

PairLayout layout_without_header(std::span<SampleRow const> sample) {
    auto const has_relation = [](SampleRow const& row) {
        return row.cells.size() > 2 && row.cells[2] == "=";
    };
    return std::ranges::any_of(sample, has_relation) ? PairLayout{.confidence = 3, .relation = 2}
                                                     : PairLayout{.confidence = 2};
}

}  // namespace

bool PairLayout::admits(TableRows const& row) const {
    bool const repeats_header =
        !header.empty() && row[source] == header[source] && row[target] == header[target];
    if (row.line() <= header_line || repeats_header) {
        return false;
    }
    if (row.size() <= std::max(source, target)) {
        row.refuse(
            fmt::format("expected a source and a target, but found only {}. Is a separator "
                        "missing, or another than in the other rows?",
                        detail::excerpt(row[0U])));
    }
    if (!header.empty() && row.width() > header.size()) {
        row.refuse(fmt::format("this row has {} cells, but the header has {}", row.width(),
                               header.size()));
    }
    return true;
}

PairLayout find_layout(std::string_view text, Path const& path, ReadingNotes& notes) {
    auto const sample = first_rows(text, path);
    auto header = std::ranges::find_if(sample, is_named_header);
    auto const could_be_pair = [](SampleRow const& row) { return !row.cells[1].empty(); };
    if (header == sample.end()) {
        header = std::ranges::find_if(sample, could_be_pair);
        if (!is_guessed_header({header, sample.end()})) {
            return layout_without_header(sample);
        }
        notes.warnings.push_back(fmt::format(
            "{}:{}: taken for a header, as it differs from the rest", path.string(), header->line));
    } else if (std::any_of(sample.begin(), header, could_be_pair)) {
        notes.warnings.push_back(fmt::format("{}:{}: what stands above this header is left out",
                                             path.string(), header->line));
    }
    auto layout = layout_under(*header);
    take_third_column(layout, {header + 1, sample.end()});
    return layout;
}

}  // namespace epitome::io
