/// Tells long tables of rankings from wide ones, and recognises what an unknown table holds.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/rankings/readers.hpp"
#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::io {
namespace {

/// The column whose heading or role says that it holds scores, unless another holds ranks.
std::optional<std::size_t> column_of_scores(Sheet const& sheet) {
    auto const& [table, roles, notes] = sheet;
    if (roles.target) {
        return is_headed(table.header(), *roles.target, Heading::merit) ? roles.target
                                                                        : std::nullopt;
    }
    auto const scores = roles.confidence ? roles.confidence : sheet.headed(Heading::merit);
    if (!scores || scores == roles.count || roles.by || sheet.headed(Heading::position) ||
        sheet.headed(Heading::target)) {
        return std::nullopt;
    }
    // Beside other numbers, a heading such as votes or weight may be a count or a confidence.
    bool const is_clear = roles.source || roles.confidence ||
                          std::ranges::all_of(sheet.free(true), [&](std::size_t j) {
                              return j == 0 || j == scores || heads_names(sheet.heading(j));
                          });
    return is_clear && !sheet.share_names(sheet.free(false)) ? scores : std::nullopt;
}

}  // namespace

bool lists_ranks(Sheet const& sheet) {
    auto const& [table, roles, notes] = sheet;
    auto figures = columns_headed(
        table.header(), sheet.headed(Heading::position) ? Heading::position : Heading::merit);
    if (figures.empty() || figures[0].ending > 0 || !sheet.has_numbers(figures[0].column) ||
        roles.confidence || (roles.target && roles.target != figures[0].column)) {
        return false;
    }
    Indices others = sheet.free();
    std::erase_if(others, [&](std::size_t j) {
        bool const has_judges = speaks_of_voters(sheet.heading(j)) && table.columns() > 2;
        return j == figures[0].column || has_judges || sheet.heading(j).empty() ||
               is_headed(table.header(), j, Heading::merit);
    });
    bool const is_written_median =
        table.columns() > 4 && sheet.heading(3) == "certain" && sheet.heading(4) == "margin";
    bool const has_items_and_ranks =
        sheet.headed(Heading::source) && sheet.headed(Heading::target) == figures[0].column;
    return is_written_median || has_items_and_ranks || others.size() == (roles.source ? 0 : 1);
}

void refuse_sheet_with_totals(Sheet const& sheet) {
    auto const& roles = sheet.roles;
    auto const total =
        sheet.headed(sheet.headed(Heading::position) ? Heading::position : Heading::merit);
    if (!total || total == roles.count || roles.target || roles.confidence || roles.by) {
        return;
    }
    auto others = sheet.free(true);
    std::erase_if(others, [&](std::size_t column) {
        auto const heading = sheet.heading(column);
        auto const is = [&](Heading kind) { return is_headed(sheet.table.header(), column, kind); };
        return heading.empty() || heading == "margin" || speaks_of_bookkeeping(heading) ||
               (heads_names(heading) && column < 2) ||
               std::ranges::any_of(std::array{Heading::source, Heading::target, Heading::confidence,
                                              Heading::cost, Heading::merit, Heading::position},
                                   is);
    });
    // In a long table of several judges, every name recurs.
    auto names = sheet.free(false);
    names.push_back(roles.source.value_or(roles.judge.value_or(names.empty() ? 0 : names.front())));
    auto const names_the_rows = [&](std::size_t column) {
        std::set<std::string_view> seen;
        return std::ranges::all_of(sheet.rows(), [&](std::size_t row) {
            return seen.insert(sheet.table.cell(row, column)).second;
        });
    };
    if (others.size() > 1 && std::ranges::any_of(names, names_the_rows)) {
        sheet.refuse(fmt::format("{} may be the one ranking of this table, or only sum up those in "
                                 "{} and others. Give ",
                                 sheet.called(*total), sheet.called(others.front())) +
                     mention("target", sheet.word_for(*total)) + " to read it alone, or " +
                     mention("ignore", sheet.word_for(*total)) + " to read the others");
    }
}

void check_targets_are_ranks(Sheet const& sheet, Inputs const& inputs) {
    auto const& [table, roles, notes] = sheet;
    Indices const columns = roles.target ? Indices{*roles.target} : sheet.free(true);
    if (std::ranges::any_of(columns, [&](std::size_t j) {
            return speaks_of_ranks(sheet.heading(j)) ||
                   is_headed(table.header(), j, Heading::target);
        })) {
        sheet.doubt_ranks(columns);
        return;
    }
    for (auto const& input : inputs) {
        auto const& pairs = std::get<PairList>(input.content);
        std::vector<double> numbers;
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            auto const [source, target, confidence] = pairs[i];
            auto const number = rank_in(target);
            if (!number || !parse_decimal(target)) {
                return;  // It is a rank such as 2nd, or a word, which is refused later.
            }
            numbers.push_back(*number);
        }
        // Ties are common among ratings, so under an unknown heading they speak against ranks.
        std::ranges::sort(numbers);
        bool const has_ties = std::ranges::adjacent_find(numbers) != numbers.end();
        auto const items = static_cast<double>(pairs.size() + input.other_relations);
        if (!numbers.empty() && (numbers.front() < 0 || numbers.back() > items ||
                                 (has_ties && !table.header().empty()))) {
            sheet.refuse("nothing says whether less or more is better. " + naming_kind());
        }
    }
    if (!table.header().empty()) {
        sheet.doubt_ranks(columns);
    }
}

Inputs read_numbers(Sheet const& sheet, Numbers numbers) {
    auto const& [table, roles, notes] = sheet;
    auto column = roles.target ? roles.target : roles.confidence;
    if (!column && !roles.by) {
        column = sheet.headed(numbers == Numbers::scores        ? Heading::merit
                              : sheet.headed(Heading::position) ? Heading::position
                                                                : Heading::target);
        if (auto const numeric = sheet.free(true);
            !column && numeric.size() == 1 && table.columns() > 2) {
            column = numeric.front();
        }
    }
    return column ? read_long_table(sheet, column, numbers) : read_wide_numbers(sheet, numbers);
}

std::optional<Inputs> recognise_rankings(Sheet const& sheet) {
    auto const& [table, roles, notes] = sheet;
    if (table.columns() > 1 && rows_of_survey_header(table) > 0) {
        return read_wide_numbers(sheet, Numbers::unknown);
    }
    if (auto const scores = column_of_scores(sheet)) {
        sheet.warn(sheet.called(*scores) + " is read as scores, of which more is better. " +
                   naming_kind());
        return read_long_table(sheet, scores, Numbers::scores);
    }
    auto const numeric = sheet.free(true).size();
    bool const has_sides = roles.target || roles.confidence;
    if (!has_sides && table.rows() > 0 &&
        (numeric == 0 ? !sheet.headed(Heading::target)
                      : numeric == 1 && sheet.share_names(sheet.free(false)))) {
        return read_orderings(sheet);
    }
    if (has_sides ||
        (!roles.by && (sheet.headed(Heading::target) || sheet.headed(Heading::position)))) {
        if (auto const counts = sheet.unnamed_counts();
            counts && counts != roles.confidence && counts != roles.target &&
            (roles.judge || sheet.headed(Heading::voter))) {
            sheet.warn_of_numbers(*counts);
        }
        if (roles.count && roles.target) {
            sheet.doubt_ranks({*roles.target});
        }
        return roles.count ? std::optional(read_numbers(sheet, Numbers::ranks)) : std::nullopt;
    }
    if (!roles.by && !roles.count && !(numeric > 2 && sheet.unnamed_counts())) {
        if (auto permutations = recognise_permutations(sheet, false)) {
            return permutations;
        }
        bool const may_be_pairs = numeric < 2 ||
                                  table.columns() < (table.header().empty() ? 4 : 3) ||
                                  sheet.headed(Heading::confidence) || sheet.headed(Heading::cost);
        if (may_be_pairs && table.columns() != 1) {
            return std::nullopt;
        }
    }
    refuse_counting_first_row(table);
    return read_wide_numbers(sheet, Numbers::unknown);
}

}  // namespace epitome::io
