#include "voters.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "epitome/core/text.hpp"
#include "words.hpp"

namespace epitome::io {

std::size_t Voters::number_in(TableRows const& row) {
    if (column_ && !(has_begun_ && row[column_].empty())) {
        current_ = names_.number_of(row.name(*column_));
        has_begun_ = true;
    }
    return current_;
}

std::optional<std::size_t> find_voter_column(std::string_view text, Path const& path,
                                             PairLayout const& layout, ReadingNotes& notes) {
    auto const column = column_headed(layout.header, Heading::voter);
    if (!column || column == layout.source || column == layout.target) {
        return std::nullopt;
    }
    Voters voters(column);
    TextIndex sources;
    std::set<std::pair<std::size_t, std::size_t>> voted;
    std::size_t source_count = 0;
    for (TableRows row(text, path); row.next();) {
        if (layout.admits(row)) {
            std::size_t const source = sources.number_of(row[layout.source]);
            source_count = std::max(source_count, source + 1);
            voted.emplace(voters.number_in(row), source);
        }
    }
    if (voted.empty() || voted.rbegin()->first == 0) {
        return std::nullopt;
    }
    constexpr double least_voters_a_source = 1.25;
    bool const is_long = static_cast<double>(voted.size()) >=
                         least_voters_a_source * static_cast<double>(source_count);
    auto const heading = excerpt(layout.header[*column]);
    notes.warnings.push_back(
        is_long ? fmt::format("{}:{}: read as {} inputs, one for each {}. If it is one input, "
                              "rename that column",
                              path.string(), layout.header_line, voted.rbegin()->first + 1, heading)
                : fmt::format("{}:{}: read as one input, as few sources recur under another {}. If "
                              "it is several, save a file for each",
                              path.string(), layout.header_line, heading));
    return is_long ? column : std::nullopt;
}

}  // namespace epitome::io
