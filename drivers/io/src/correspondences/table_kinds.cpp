/// From a table of cells and the user's options to the reader of the table's kind.
#include "correspondences/table_kinds.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/names.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/cells/words.hpp"
#include "correspondences/formats.hpp"
#include "correspondences/rankings/readers.hpp"
#include "epitome/jobs/median_job.hpp"
#include "epitome/table/spelling.hpp"
#include "table/categories.hpp"

namespace epitome::io {
namespace {

struct TableKind {
    std::string_view name;
    Inputs (*read)(Sheet const&);
};

/// The choices of the option `as`.
constexpr std::array table_kinds = {
    TableKind{"pairs",
              [](Sheet const& sheet) { return read_pairs(sheet.table, sheet.roles, sheet.notes); }},
    TableKind{"rows", [](Sheet const& sheet) { return read_wide_numbers(sheet, Numbers::images); }},
    TableKind{"ranks", [](Sheet const& sheet) { return read_numbers(sheet, Numbers::ranks); }},
    TableKind{"scores", [](Sheet const& sheet) { return read_numbers(sheet, Numbers::scores); }},
    TableKind{"orderings", [](Sheet const& sheet) { return read_orderings(sheet); }},
};

struct RoleOption {
    char const* name;
    std::string TableMeaning::*word;
    std::optional<std::size_t> Roles::*column;
    char const* help;
};

constexpr std::array role_options = {
    RoleOption{"source", &TableMeaning::source, &Roles::source,
               "The column of the sources, or of the ranked items"},
    RoleOption{"target", &TableMeaning::target, &Roles::target,
               "The column of the targets, or of the ranks or scores"},
    RoleOption{"confidence", &TableMeaning::confidence, &Roles::confidence,
               "The column that decides between an input's rival pairs; more is better"},
    RoleOption{"judge", &TableMeaning::judge, &Roles::judge,
               "The column that says whose each row is"},
    RoleOption{"count", &TableMeaning::count, &Roles::count,
               "The column that says how many voters a row stands for"},
};

/// The columns that the user has called by a name, and not by a position.
std::vector<std::string> typed_headings(TableMeaning const& meaning) {
    auto words = meaning.columns;
    words.insert(words.end(), meaning.ignore.begin(), meaning.ignore.end());
    for (auto const& role : role_options) {
        words.push_back(meaning.*role.word);
    }
    std::erase_if(words, [](auto const& word) { return word.empty() || parse_whole(word); });
    return words;
}

/// A TREC run has a query, Q0 or 0, a document, its rank and its score in each row.
void refuse_trec_run(CellTable const& table, TableMeaning const& meaning) {
    if (table.rows() == 0 || table.columns() < 5 || !meaning.judge.empty()) {
        return;
    }
    bool const is_shaped_so = table.columns() == 6 && table.header().empty() &&
                              !parse_decimal(table.cell(0, 2)) &&
                              !parse_decimal(table.cell(0, 5)) && parse_whole(table.cell(0, 3)) &&
                              parse_decimal(table.cell(0, 4));
    if (!same_name(table.cell(0, 1), "Q0") && !(table.cell(0, 1) == "0" && is_shaped_so)) {
        return;
    }
    bool const has_one_query = table.cell(0, 0) == table.cell(table.rows() - 1, 0);
    if (!has_one_query || meaning.source.empty()) {
        throw InputError(
            "this seems to be a TREC run, with a ranking for each query, and a median for each "
            "query is not "
            "done. Keep the rows of one query in each file, and give " +
            mention("as", "scores") + " " + mention("source", "3") + " " + mention("target", "5"));
    }
}

Inputs read_by_kind(Sheet const& sheet, TableMeaning const& meaning) {
    auto const& [table, roles, notes] = sheet;
    bool const is_unknown =
        meaning.kind.empty() && (meaning.wanted == Wanted::rankings ||
                                 (meaning.wanted == Wanted::either && lists_ranks(sheet)));
    // Unless rankings are wanted, a cell such as a;b may hold the targets of a pair.
    bool const may_be_typed =
        same_name(meaning.kind, "orderings") || is_unknown ||
        (meaning.kind.empty() && meaning.wanted == Wanted::either && table.columns() == 1);
    if (auto typed = may_be_typed && !roles.source && !roles.target
                         ? recognise_typed_orderings(sheet)
                         : std::nullopt) {
        return std::move(*typed);
    }
    if (is_unknown || same_name(meaning.kind, "ranks") || same_name(meaning.kind, "scores")) {
        refuse_sheet_with_totals(sheet);
    }
    if (!meaning.kind.empty()) {
        if (!same_name(meaning.kind, "pairs")) {
            refuse_counting_first_row(table);
        }
        return find_by_name(table_kinds, "kind of table", meaning.kind).read(sheet);
    }
    bool const has_sides = roles.target || roles.confidence;
    if (!has_sides && !roles.source && roles.by != Direction::column &&
        has_orderings_by_headings(sheet)) {
        return read_orderings(sheet);
    }
    auto found = is_unknown || (!has_sides && (roles.by || roles.count)) ? recognise_rankings(sheet)
                 : has_sides                                             ? std::nullopt
                             : recognise_permutations(sheet, true);
    Inputs inputs = found ? std::move(*found) : read_pairs(table, roles, notes);
    if (!found && is_unknown) {
        check_targets_are_ranks(sheet, inputs);
    }
    std::ranges::for_each(inputs, [&](NamedInput& input) { input.holds_rankings |= is_unknown; });
    return inputs;
}

}  // namespace

Roles select_columns(CellTable& table, TableMeaning const& meaning) {
    refuse_trec_run(table, meaning);
    Roles roles{.are_columns_picked = !meaning.columns.empty()};
    if (!meaning.by.empty()) {
        roles.by = same_name(meaning.by, "row") ? Direction::row : Direction::column;
    }
    auto const names = table.named_columns();
    std::vector<char> has_role(names.size());
    for (auto const& role : role_options) {
        if (auto const& word = meaning.*role.word; !word.empty()) {
            roles.*role.column = find_column(names, word);
            if (std::exchange(has_role[*(roles.*role.column)], 1) != 0) {
                throw InputError("the column of " + mention(role.name, word) +
                                 " has another role too");
            }
        }
    }
    if (meaning.columns.empty() && meaning.ignore.empty()) {
        return roles;
    }
    std::vector<char> is_done(names.size());
    for (auto const column : find_listed_columns(names, meaning.ignore)) {
        is_done[column] = has_role[column] == 0 ? 1 : 0;
    }
    auto wanted = find_listed_columns(names, meaning.columns);
    for (std::size_t column = 0; column < names.size(); ++column) {
        if (meaning.columns.empty() || has_role[column] != 0) {
            wanted.push_back(column);
        }
    }
    std::erase_if(wanted,
                  [&](std::size_t column) { return std::exchange(is_done[column], 1) != 0; });
    if (wanted.empty()) {
        throw InputError(mention("ignore") + " leaves no column");
    }
    table.keep_columns(wanted);
    for (auto const& role : role_options) {
        if (auto& column = roles.*role.column) {
            column = std::ranges::find(wanted, *column) - wanted.begin();
        }
    }
    return roles;
}

NameHints hints_for(TableMeaning const& meaning) {
    bool const is_for_rankings =
        meaning.wanted == Wanted::rankings || same_name(meaning.kind, "orderings") ||
        same_name(meaning.kind, "scores") || same_name(meaning.kind, "ranks");
    auto const are_headings = [typed = typed_headings(meaning),
                               is_for_rankings](NameHints::Row row) {
        auto const is_in_row = [&](std::string const& name) {
            return std::ranges::any_of(row,
                                       [&](auto const& cell) { return same_name(cell, name); });
        };
        auto const is_place = [](auto const& cell) {
            return place_in_heading(cell) && !is_ordinal(cell);
        };
        auto const at = [&](Heading heading) { return column_headed(row, heading); };
        auto const is_first = [&](Heading heading) {
            return at(heading) == 0U && !column_headed(row.subspan(1), heading) &&
                   row[0].find_first_of("0123456789") == std::string::npos;
        };
        return std::ranges::any_of(typed, is_in_row) ||
               (at(Heading::source) && at(Heading::target)) || at(Heading::confidence) >= 2U ||
               at(Heading::cost) >= 2U || at(Heading::result) >= 2U ||
               std::ranges::count_if(row, is_place) > 1 ||
               (is_for_rankings && row.size() > 1 &&
                (is_first(Heading::voter) || at(Heading::position) || at(Heading::merit)));
    };
    auto const could_be_pair = [](NameHints::Row row) {
        return row.size() == 2 ||
               (row.size() > 2 && (is_relation(row[1]) || is_relation(row[2]) ||
                                   parse_decimal(row[2]) || is_missing_number_mark(row[2])));
    };
    return {.are_headings = are_headings, .could_be_data = could_be_pair, .takes_options = true};
}

Options options_of(TableMeaning& meaning) {
    Options options = {
        {.name = "as",
         .field = meaning.kind,
         .help = "What tables and text hold",
         .placeholder = "KIND",
         .choices = names_of(table_kinds)},
        {.name = "by",
         .field = meaning.by,
         .help = "Where one ranking stands in a wide table",
         .placeholder = "WHERE",
         .choices = {"row", "column"}},
    };
    for (auto const& role : role_options) {
        options.push_back({role.name, meaning.*role.word, role.help, "COL"});
    }
    options.push_back(
        {"columns", meaning.columns, "Use only these, beside those with a role", "COL"});
    options.push_back({"ignore", meaning.ignore, "Leave these out", "COL"});
    return options;
}

std::vector<NamedInput> interpret_table(CellTable table, TableMeaning const& meaning,
                                        ReadingNotes& notes) {
    if (meaning.source.empty() && meaning.target.empty() && has_sssom_header(table)) {
        return only(read_sssom_rows(table, {}, notes));
    }
    table.refuse_long_rows();
    Roles roles;
    try {
        roles = table.columns() == 0 ? Roles() : select_columns(table, meaning);
    } catch (InputError const& error) {
        throw InputError(table.header_location(), error.message());
    }
    auto inputs = read_by_kind({table, roles, notes}, meaning);
    if (meaning.wanted == Wanted::correspondences) {
        std::ranges::for_each(inputs, rankings_to_images);
    }
    return inputs;
}

Wanted wanted_for(MedianOptions const& options) {
    return asks_for_rankings(options) ? Wanted::rankings
           : options.distance.empty() ? Wanted::either
                                      : Wanted::correspondences;
}

bool has_words_of_rankings(std::span<std::string const> header) {
    auto const is_place = [](auto const& heading) { return place_in_heading(heading).has_value(); };
    return std::ranges::count_if(header, is_place) > 1 ||
           std::ranges::any_of(header, speaks_of_bookkeeping) ||
           column_headed(header, Heading::position) || column_headed(header, Heading::merit);
}

}  // namespace epitome::io
