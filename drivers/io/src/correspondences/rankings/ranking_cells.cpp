#include "correspondences/rankings/ranking_cells.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <numeric>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/cells/words.hpp"
#include "correspondences/rankings/ranking_tables.hpp"
#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::io {
namespace {

constexpr std::size_t rows_sampled = 1000;

using WordList = std::initializer_list<std::string_view>;

/// The heading's letters in lower case, without its digits and marks.
std::string letters_of(std::string_view heading) {
    auto letters = lower_case(heading);
    std::erase_if(letters,
                  [](unsigned char byte) { return byte < 'a' || (byte > 'z' && byte < 128); });
    return letters;
}

bool is_among(std::string_view word, WordList words) {
    return std::ranges::find(words, word) != words.end();
}

/// Whether the letters are one of `words`, perhaps with an ending.
bool is_word_of(std::string_view letters, WordList words) {
    return std::ranges::any_of(words, [&](std::string_view word) {
        return letters.starts_with(word) &&
               is_among(letters.substr(word.size()),
                        {"", "s", "id", "name", "symbol", "no", "number"});
    });
}

}  // namespace

Indices indices_between(std::size_t begin, std::size_t end) {
    Indices indices(std::max(begin, end) - begin);
    std::iota(indices.begin(), indices.end(), begin);
    return indices;
}

bool speaks_of_voters(std::string_view heading) {
    auto const letters = letters_of(heading);
    return column_headed(std::span(&letters, 1), Heading::voter) ||
           is_word_of(letters,
                      {"ballot", "response", "study", "list", "ranking", "taster", "juror"});
}

bool speaks_of_items(std::string_view heading) {
    return is_word_of(letters_of(heading),
                      {"item", "alternative", "element", "source", "candidate", "option", "gene",
                       "protein", "symbol", "feature", "product", "entry", "contestant", "team"});
}

bool speaks_of_bookkeeping(std::string_view heading) {
    std::vector<std::string> words(1);
    for (char const byte : lower_case(heading)) {
        if (std::string_view(" _-.()").find(byte) == std::string_view::npos) {
            words.back() += byte;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    std::erase(words, "");
    auto const is_usual = [](std::string const& word) {
        return is_among(
            word,
            {"total",  "totals", "sum",   "mean",   "average", "avg",       "median", "overall",
             "final",  "points", "pts",   "score",  "rank",    "ranking",   "place",  "position",
             "count",  "counts", "votes", "voters", "ballots", "frequency", "freq",   "weight",
             "number", "num",    "of",    "no",     "nr",      "#",         "index",  "timestamp"});
    };
    return !words.empty() &&
           (words.back() == "id" ||
            (heading.ends_with("ID") && (speaks_of_voters(heading) || speaks_of_items(heading))) ||
            std::ranges::all_of(words, is_usual));
}

std::optional<std::size_t> place_in_heading(std::string_view heading) {
    static WordList const nouns = {"rank",  "choice",   "preference", "pref",
                                   "place", "position", "pick"};
    static WordList const ordinals = {"first", "second",  "third",  "fourth", "fifth",
                                      "sixth", "seventh", "eighth", "ninth",  "tenth"};
    auto const letters = letters_of(heading);
    auto const is_noun_after = [&](std::string_view start) {
        return letters.starts_with(start) &&
               (letters == start ||
                is_among(std::string_view(letters).substr(start.size()), nouns));
    };
    constexpr std::string_view digits = "0123456789";
    auto const rest = heading.substr(std::min(heading.find_first_of(digits), heading.size()));
    if (rest.empty()) {
        auto const* const found = std::ranges::find_if(ordinals, is_noun_after);
        return found == ordinals.end() ? std::nullopt
                                       : std::optional<std::size_t>(found - ordinals.begin() + 1);
    }
    auto const length = std::min(rest.find_first_not_of(digits), rest.size());
    bool const is_place = is_among(letters, nouns) ||
                          std::ranges::any_of(WordList{"st", "nd", "rd", "th"}, is_noun_after);
    return is_place && rest.find_first_of(digits, length) == rest.npos
               ? parse_integer(rest.substr(0, length))
               : std::nullopt;
}

std::string_view heading_of(CellTable const& table, std::size_t column) {
    if (column >= table.header().size()) {
        return {};
    }
    if (!is_utf8(table.header()[column])) {
        throw InputError(table.header_location(),
                         "the header is not UTF-8 text. Save the file as UTF-8");
    }
    return table.header()[column];
}

std::string called(CellTable const& table, std::size_t column) {
    auto const heading = heading_of(table, column);
    return "column " + (heading.empty() ? std::to_string(column + 1) : excerpt(heading));
}

bool has_numbers(CellTable const& table, std::size_t column) {
    for (std::size_t row = 0; row < std::min(table.rows(), rows_sampled); ++row) {
        if (rank_in(table.cell(row, column))) {
            return true;
        }
    }
    return false;
}

std::optional<std::size_t> count_column(CellTable const& table, Roles const& roles,
                                        ReadingNotes& notes) {
    for (std::size_t column = 0; !roles.count && column < table.header().size(); ++column) {
        auto const heading = heading_of(table, column);
        if (is_among(lower_case(heading), {"count", "counts", "voters", "votes", "ballots",
                                           "frequency", "freq", "weight"}) &&
            has_numbers(table, column)) {
            notes.warnings.emplace_back(
                table.header_location(),
                called(table, column) +
                    " is read as the number of voters in each row. Settle it with " +
                    mention("count", std::string(heading)) + " or " +
                    mention("ignore", std::string(heading)));
            return column;
        }
    }
    return roles.count;
}

std::string item_in(CellTable const& table, std::size_t row, std::size_t column) {
    auto const cell = table.name_at(row, column);
    if (cell.empty() || cell == "-1" || table.is_marked_missing(cell) ||
        (is_no_name(cell) && !table.is_quoted(row, column))) {
        return {};
    }
    auto const number = parse_whole(cell);
    return number ? std::to_string(*number) : std::string(cell);
}

bool share_names(CellTable const& table, std::span<std::size_t const> columns) {
    std::unordered_map<std::string, std::size_t> first_column;
    for (std::size_t row = 0; row < std::min(table.rows(), rows_sampled); ++row) {
        for (std::size_t const column : columns) {
            auto item = item_in(table, row, column);
            if (!item.empty() &&
                first_column.emplace(std::move(item), column).first->second != column) {
                return true;
            }
        }
    }
    return false;
}

void RankingsBuilder::begin(std::size_t row, std::optional<std::size_t> counts, std::string name) {
    auto const count = counts ? parse_whole(table_.cell(row, counts)) : 1;
    if (count < 0) {
        table_.refuse(row, fmt::format("the count {} is not a whole number from 0",
                                       excerpt(table_.cell(row, counts))));
    }
    rankings_.push_back(
        {.count = *count, .line = table_.location_of(row).line, .name = std::move(name)});
}

void RankingsBuilder::begin(std::string name) {
    rankings_.push_back({.name = std::move(name)});
}

void RankingsBuilder::add(Element item, double rank, std::size_t row, std::size_t column) {
    if (std::isnan(rank)) {
        return;
    }
    last_in_.resize(std::max<std::size_t>(last_in_.size(), item + 1));
    if (std::exchange(last_in_[item], rankings_.size()) == rankings_.size()) {
        auto const name = std::move(items_).release()[item];
        table_.refuse(row, fmt::format("{} in {} is ranked a second time. Correct it or, if it "
                                       "stands for no item, give ",
                                       excerpt(name), called(table_, column)) +
                               mention("missing", name));
    }
    rankings_.back().items.push_back(item);
    rankings_.back().ranks.push_back(rank);
}

Inputs RankingsBuilder::finish() && {
    std::erase_if(rankings_, [](NamedRanking const& ranking) { return ranking.count == 0; });
    if (rankings_.empty() || last_in_.empty()) {
        throw InputError({table_.name()}, "it holds no ranking");
    }
    return only({table_.name(), RankingRows{std::move(items_).release(), std::move(rankings_)}});
}

}  // namespace epitome::io
