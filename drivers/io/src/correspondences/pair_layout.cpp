#include "correspondences/pair_layout.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/cells/words.hpp"

namespace epitome::io {
namespace {

class PairLayoutFinder {
public:
    PairLayoutFinder(CellTable const& table, Roles const& roles, ReadingNotes& notes)
        : table_(table), roles_(roles), notes_(notes), header_(table.header()) {
        // A column that the user has given a role is not known by its heading.
        for (auto const column : {roles.source, roles.target, roles.confidence, roles.judge}) {
            if (column && !header_.empty()) {
                header_[*column].clear();
            }
        }
    }

    PairLayout find() && {
        find_relation();
        if (!find_headed_sides()) {
            choose_sides();
        }
        layout_.labels = {label_column(Heading::source), label_column(Heading::target)};
        layout_.confidence = roles_.confidence;
        if (!roles_.confidence) {
            find_confidence();
        }
        if (!roles_.target && is_headed(header_, layout_.target, Heading::merit)) {
            warn(heading(layout_.target) +
                 " is read as the target, so in a ranking the least comes "
                 "first. If more is better, give ranks instead");
        }
        return layout_;
    }

private:
    void warn(Message const& message) {
        notes_.warnings.emplace_back(table_.header_location(), message);
    }

    [[nodiscard]] std::string heading(std::size_t column) const {
        return excerpt(table_.header()[column]);
    }

    [[nodiscard]] static Message naming_sides() {
        return mention("source") + " and " + mention("target");
    }

    void warn_of_sides() {
        warn(fmt::format("{} is read as the source and {} as the target. To choose, give ",
                         heading(layout_.source), heading(layout_.target)) +
             naming_sides());
    }

    [[nodiscard]] bool has_role(std::size_t column) const {
        return column == roles_.source || column == roles_.target || column == roles_.confidence ||
               column == roles_.judge || column == layout_.relation;
    }

    /// Whether any of the column's first cells passes the test.
    template <class Test>
    [[nodiscard]] bool any_in(std::size_t column, Test test) const {
        constexpr std::size_t rows_sampled = 20;
        for (std::size_t row = 0; row < std::min(table_.rows(), rows_sampled); ++row) {
            if (test(table_.cell(row, column))) {
                return true;
            }
        }
        return false;
    }

    /// By its heading, or else by its cells. It may stand between the sides.
    void find_relation() {
        layout_.relation = column_headed(header_, Heading::relation);
        auto const is_equals_sign = [](std::string_view cell) { return cell == "="; };
        auto const is_other = [](std::string_view cell) {
            return !cell.empty() && !is_relation(cell);
        };
        for (std::size_t j = 1; !layout_.relation && table_.columns() > 2 && j < table_.columns();
             ++j) {
            if (!has_role(j) && ((any_in(j, is_relation) && !any_in(j, is_other)) ||
                                 (j > 1 && any_in(j, is_equals_sign)))) {
                layout_.relation = j;
            }
        }
    }

    /// Of several columns for a side, those with the same ending belong together, as source_id and
    /// target_id do.
    bool find_headed_sides() {
        auto const candidates = [&](std::optional<std::size_t> given, Heading heading) {
            return given ? std::vector<HeadedColumn>{{*given, 0}}
                         : columns_headed(header_, heading);
        };
        auto const sources = candidates(roles_.source, Heading::source);
        auto const targets = candidates(roles_.target, Heading::target);
        bool const has_choice = sources.size() > 1 || targets.size() > 1;
        for (auto const source : sources) {
            for (auto const target : targets) {
                if (!has_choice || source.ending == target.ending) {
                    layout_.source = source.column;
                    layout_.target = target.column;
                    if (has_choice && source.ending > 0) {
                        warn_of_sides();
                    }
                    return true;
                }
            }
        }
        if (!sources.empty() && !targets.empty()) {
            refuse_open_sides();
        }
        return false;
    }

    /// A further column for that side, such as source_label beside source_id.
    [[nodiscard]] std::optional<std::size_t> label_column(Heading side) const {
        for (auto const [column, ending] : columns_headed(header_, side)) {
            auto const word = lower_case(header_[column]);
            if (column != layout_.source && column != layout_.target &&
                (word.ends_with("label") || word.ends_with("name"))) {
                return column;
            }
        }
        return std::nullopt;
    }

    [[noreturn]] void refuse_open_sides() const {
        throw InputError(
            table_.header_location(),
            "more than two columns could be the source and the target. Name two with " +
                naming_sides() +
                ", or call them source and target; name one that tells inputs apart with " +
                mention("judge") + ". If the table holds rankings, say so with " +
                mention("as", "ranks") + ", " + mention("as", "scores") + " or " +
                mention("as", "orderings"));
    }

    /// The columns that neither the user, nor their heading, nor their cells give another role.
    [[nodiscard]] std::vector<std::size_t> possible_sides() const {
        // pandas and R write row numbers first, under no name.
        std::size_t const first = header_.size() > 2 && table_.header()[0].empty() ? 1 : 0;
        auto const is_fraction = [](std::string_view cell) {
            return cell.find_first_of(".,") != cell.npos && parse_decimal(cell) &&
                   !parse_whole(cell);
        };
        std::vector<std::size_t> sides;
        std::vector<std::size_t> measures;
        for (std::size_t j = first; j < std::max(table_.columns(), first + 2); ++j) {
            auto const is = [&](Heading heading) { return is_headed(header_, j, heading); };
            bool const is_measure = is(Heading::confidence) || is(Heading::cost) ||
                                    is(Heading::result) ||
                                    (!header_.empty() && j >= first + 2 && any_in(j, is_fraction));
            if (!has_role(j)) {
                (is_measure && !is(Heading::target) ? measures : sides).push_back(j);
            }
        }
        std::size_t const needed = roles_.source || roles_.target ? 1 : 2;
        if (sides.size() > needed && !roles_.judge) {
            std::erase(sides, column_headed(header_, Heading::voter));
        }
        if (sides.size() > needed && !header_.empty()) {
            refuse_open_sides();
        }
        if (sides.size() < needed) {
            sides.insert(sides.end(), measures.begin(), measures.end());
            std::ranges::sort(sides);
        }
        if (sides.size() < needed) {
            throw InputError(table_.header_location(),
                             "a list of pairs needs a column of sources and a column of targets");
        }
        return sides;
    }

    /// A heading such as "place" means ranks only above numbers, and not as place_id.
    [[nodiscard]] bool holds_positions(std::size_t column) const {
        auto const found = columns_headed(header_, Heading::position);
        auto const is_name = [&](std::string_view cell) {
            return !table_.is_missing_number(cell) && !parse_decimal(cell) && !is_ordinal(cell);
        };
        return !found.empty() && found[0].column == column && found[0].ending == 0 &&
               !any_in(column, is_name);
    }

    void choose_sides() {
        auto const sides = possible_sides();
        layout_.source = roles_.source.value_or(sides[0]);
        layout_.target = roles_.target ? *roles_.target : sides[roles_.source ? 0 : 1];
        if (roles_.source || roles_.target) {
            return;
        }
        bool const is_reversed = holds_positions(layout_.source) &&
                                 !is_headed(header_, layout_.target, Heading::position);
        if (is_reversed) {
            std::swap(layout_.source, layout_.target);
        }
        if (is_reversed || header_.size() > 2) {
            warn_of_sides();
        }
    }

    /// Failing a usual word, numbers straight after the sides are the confidence.
    void find_confidence() {
        auto next = std::max(layout_.source, layout_.target) + 1;
        while (has_role(next)) {
            ++next;
        }
        if (header_.empty()) {
            layout_.confidence = next;
            if (table_.columns() > next + (layout_.relation > next ? 2 : 1)) {
                warn(fmt::format(
                         "columns {}, {} and {} are read as source, target and confidence, and "
                         "further ones are left out. To choose, give ",
                         layout_.source + 1, layout_.target + 1, next + 1) +
                     mention("columns"));
            }
            return;
        }
        auto others = header_;
        others.resize(std::max(others.size(), next));
        others[layout_.source] = others[layout_.target] = "";
        layout_.confidence = column_headed(others, Heading::confidence);
        if (!layout_.confidence) {
            layout_.confidence = column_headed(others, Heading::cost);
            layout_.is_cost = layout_.confidence.has_value();
        }
        if (!layout_.confidence && next < header_.size() &&
            !is_headed(header_, next, Heading::result) &&
            !is_headed(header_, next, Heading::voter) && any_in(next, parse_decimal)) {
            layout_.confidence = next;
            warn(heading(next) +
                 " is read as the confidence, of which more is better. Settle it with " +
                 mention("confidence") + " or " + mention("ignore") + ", or call the column cost");
        }
    }

    CellTable const& table_;
    Roles const& roles_;
    ReadingNotes& notes_;
    std::vector<std::string> header_;
    PairLayout layout_;
};

}  // namespace

PairLayout find_pair_layout(CellTable const& table, Roles const& roles, ReadingNotes& notes) {
    return PairLayoutFinder(table, roles, notes).find();
}

}  // namespace epitome::io
