#include "pair_layout.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "epitome/core/text.hpp"
#include "pair_header.hpp"
#include "words.hpp"

namespace epitome::io {
namespace {

template <class Test>
bool any_in_column(PairSample const& sample, std::size_t column, Test test) {
    return std::ranges::any_of(sample.data,
                               [&](LeadingRow const& row) { return test(row[column]); });
}

std::size_t width_of(PairSample const& sample) {
    std::size_t width = 0;
    for (auto const& row : sample.data) {
        width = std::max(width, row.cells.size());
    }
    return width;
}

/// By its heading, or else by its cells. It may stand between the sides.
std::optional<std::size_t> relation_column(PairSample const& sample) {
    if (auto const headed = column_headed(sample.header.cells, Heading::relation)) {
        return headed;
    }
    auto const width = width_of(sample);
    auto const is_equals_sign = [](std::string_view cell) { return cell == "="; };
    auto const is_other = [](std::string_view cell) { return !cell.empty() && !is_relation(cell); };
    for (std::size_t column = 1; width > 2 && column < width; ++column) {
        if ((any_in_column(sample, column, is_relation) &&
             !any_in_column(sample, column, is_other)) ||
            (column > 1 && any_in_column(sample, column, is_equals_sign))) {
            return column;
        }
    }
    return std::nullopt;
}

/// The columns that neither their heading nor their cells give another role.
std::vector<std::size_t> possible_sides(PairSample const& sample, PairLayout const& layout) {
    auto const& header = layout.header;
    // pandas and R write row numbers first, under no name.
    std::size_t const first = header[0].empty() && header.size() > 2 ? 1 : 0;
    auto const is_fraction = [](std::string_view cell) {
        return cell.find_first_of(".,") != std::string_view::npos && parse_decimal(cell) &&
               !parse_whole(cell);
    };
    std::vector<std::size_t> sides;
    for (std::size_t column = first; column < header.size(); ++column) {
        auto const is = [&](Heading heading) { return is_headed(header, column, heading); };
        bool const is_measure = is(Heading::confidence) || is(Heading::cost) ||
                                is(Heading::result) ||
                                (column >= first + 2 && any_in_column(sample, column, is_fraction));
        if (column != layout.relation && (!is_measure || is(Heading::target))) {
            sides.push_back(column);
        }
    }
    if (sides.size() > 2) {
        std::erase(sides, column_headed(header, Heading::voter));
    }
    return sides.size() < 2 ? std::vector{first, first + 1} : sides;
}

enum class SidesFound { surely, by_choice, not_at_all };

SidesFound find_sides(PairSample const& sample, PairLayout& layout) {
    auto const sources = columns_headed(layout.header, Heading::source);
    auto const targets = columns_headed(layout.header, Heading::target);
    if (sources.empty() || targets.empty()) {
        auto const sides = possible_sides(sample, layout);
        layout.source = sides[0];
        layout.target = sides[1];
        if (is_headed(layout.header, layout.source, Heading::position) &&
            !is_headed(layout.header, layout.target, Heading::position)) {
            std::swap(layout.source, layout.target);
        }
        return sides.size() > 2           ? SidesFound::not_at_all
               : layout.header.size() > 2 ? SidesFound::by_choice
                                          : SidesFound::surely;
    }
    bool const has_choice = sources.size() > 1 || targets.size() > 1;
    for (auto const source : sources) {
        for (auto const target : targets) {
            if (!has_choice || source.ending == target.ending) {
                layout.source = source.column;
                layout.target = target.column;
                return has_choice && source.ending > 0 ? SidesFound::by_choice : SidesFound::surely;
            }
        }
    }
    return SidesFound::not_at_all;
}

std::size_t column_after(std::size_t column, PairLayout const& layout) {
    return column + 1 == layout.relation ? column + 2 : column + 1;
}

/// Failing a usual word, numbers straight after the sides are the confidence.
void find_confidence(PairSample const& sample, PairLayout& layout) {
    auto others = layout.header;
    others[layout.source] = others[layout.target] = "";
    layout.confidence = column_headed(others, Heading::confidence);
    if (!layout.confidence) {
        layout.confidence = column_headed(others, Heading::cost);
        layout.is_cost = layout.confidence.has_value();
    }
    auto const next = column_after(std::max(layout.source, layout.target), layout);
    auto const is_number = [](std::string_view cell) { return parse_decimal(cell).has_value(); };
    if (!layout.confidence && next < others.size() && !is_headed(others, next, Heading::result) &&
        any_in_column(sample, next, is_number)) {
        layout.confidence = next;
        layout.guesses_confidence = true;
    }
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
                        excerpt(row[0U])));
    }
    if (!header.empty() && row.width() > header.size()) {
        row.refuse(fmt::format("this row has {} cells, but the header has {}", row.width(),
                               header.size()));
    }
    return true;
}

PairLayout find_layout(std::string_view text, Path const& path, ReadingNotes& notes) {
    auto const sample = sample_pairs(text, path, notes);
    PairLayout layout{.relation = relation_column(sample),
                      .header = sample.header.cells,
                      .header_line = sample.header.line};
    if (layout.header.empty()) {
        layout.target = column_after(layout.source, layout);
        layout.confidence = column_after(layout.target, layout);
        layout.leaves_columns_out = width_of(sample) > (layout.relation ? 4U : 3U);
        return layout;
    }
    auto const found = find_sides(sample, layout);
    if (found == SidesFound::not_at_all) {
        throw InputError(
            {path.string(), layout.header_line},
            "more than two columns could be the source and the target. Call two of them source and "
            "target (or from and to, or item and rank), and one that tells inputs apart judge or "
            "system. In a table of several rankings, each must "
            "have every position once, with no tie or gap");
    }
    if (found == SidesFound::by_choice) {
        notes.warnings.push_back(fmt::format(
            "{}:{}: {} is read as the source and {} as the target. To choose, call two columns "
            "source and target",
            path.string(), layout.header_line, excerpt(layout.header[layout.source]),
            excerpt(layout.header[layout.target])));
    }
    find_confidence(sample, layout);
    return layout;
}

}  // namespace epitome::io
