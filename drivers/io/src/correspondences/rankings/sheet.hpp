/// A table of rankings while it is read, and the rankings that come out of it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "correspondences/cells/roles.hpp"
#include "correspondences/cells/words.hpp"
#include "correspondences/rankings/headings.hpp"
#include "table/text_index.hpp"

namespace epitome::io {

using Indices = std::vector<std::size_t>;

[[nodiscard]] Indices indices_between(std::size_t begin, std::size_t end);

/// What the numbers in a table stand for.
enum class Numbers {
    scores,
    ranks,
    unknown,  ///< Ranks, with a warning, if they look like ranks. Else they are refused.
    images,
};

[[nodiscard]] inline std::string name_of(Numbers numbers) {
    return numbers == Numbers::scores ? "scores, the greatest best" : "ranks, the least best";
}

/// A rank such as 2nd, or a score with its spread, as in "81.5 ± 0.5", "81.5 (0.5)" or "**81.5**".
[[nodiscard]] std::optional<double> figure_in(std::string_view cell);

struct Sheet {
    CellTable const& table;
    Roles roles;  ///< The user's, and the column of counts once it is found.
    ReadingNotes& notes;

    [[nodiscard]] Indices rows() const { return indices_between(0, table.rows()); }
    /// The columns without a role. With `of_numbers`, only those that have numbers, or none.
    [[nodiscard]] Indices free(std::optional<bool> of_numbers = {}) const;
    [[nodiscard]] std::optional<std::size_t> headed(Heading word) const {
        return column_headed(table.header(), word);
    }
    /// Empty if the table has no header.
    [[nodiscard]] std::string_view heading(std::size_t column) const;
    /// The heading, or else the position from 1, as an option takes it.
    [[nodiscard]] std::string word_for(std::size_t column) const;
    /// Such as "column 'Ann'", or "column 3" where it has no heading.
    [[nodiscard]] std::string called(std::size_t column) const;

    /// Whether one of the column's first cells is a number, or a rank such as 2nd.
    [[nodiscard]] bool has_numbers(std::size_t column) const;
    /// Whether a name in one of the columns recurs in another.
    [[nodiscard]] bool share_names(std::span<std::size_t const> columns) const;
    /// The item that a cell names, or empty if it is missing. 12.0 is 12, as pandas writes it so.
    [[nodiscard]] std::string item(std::size_t row, std::size_t column) const;
    /// The column's numbers, with scores negated and NaN for an unranked item.
    [[nodiscard]] std::vector<double> ranks(std::size_t column, Indices const& rows,
                                            Numbers numbers) const;

    /// A column with a usual heading for counts of voters, unless the user has named one.
    [[nodiscard]] std::optional<std::size_t> unnamed_counts() const;
    /// Gives that column its role, with a warning.
    void take_counts();
    /// For a column of numbers that is left out beside orderings, unless it plainly counts no
    /// voters.
    void warn_of_numbers(std::size_t column) const;
    /// Says that the columns' numbers are taken for ranks, unless a heading shows it. Scores from 1
    /// to n look the same, and would give the reverse order.
    void doubt_ranks(Indices const& columns) const;

    /// Says that a first row, which the table has as data, is read as a header.
    void warn_of_header() const;

    void warn(Message const& text) const {
        notes.warnings.emplace_back(table.header_location(), text);
    }
    [[noreturn]] void refuse(Message const& text) const {
        throw InputError(table.header_location(), text);
    }
};

/// Gathers the rankings of one table.
class RankingsBuilder {
public:
    RankingsBuilder(Sheet const& sheet, bool are_scores) : sheet_(sheet), are_scores_(are_scores) {}

    [[nodiscard]] Element item(std::string_view name) { return items_.number_of(name); }
    /// Starts a ranking. If it has a row, its count stands there.
    NamedRanking& begin(std::optional<std::size_t> row, std::string_view name);
    /// Adds to the last ranking, unless the rank is NaN.
    void add(Element item, double rank);
    /// Rankings of no voter are dropped. Throws InputError if no item is ranked.
    [[nodiscard]] Inputs finish() &&;

private:
    Sheet const& sheet_;
    TextIndex items_;
    std::vector<NamedRanking> rankings_;
    bool are_scores_;
    std::vector<double> weights_;  ///< Per ranking, its count if that is not whole, and else 1.
};

}  // namespace epitome::io
