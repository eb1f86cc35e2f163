#include "correspondences/consensus/pair_table.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "consensus/job/pair_describer.hpp"
#include "correspondences/cells/written_rows.hpp"
#include "correspondences/pair_rows.hpp"
#include "delimited/written_cells.hpp"

namespace epitome::io {
namespace {

/// A queue has the labels beside the names. Elsewhere they come last, where they move no column.
std::vector<std::string> headings_of(PairTable kind, bool has_labels) {
    std::vector<std::string> headings = {"source", "target",    "probability",
                                         "votes",  "proposers", "rivals"};
    if (kind == PairTable::queue) {
        headings.insert(headings.end(), {"pair_id", "verdict"});
    } else if (kind == PairTable::all) {
        headings.emplace_back("kept");
    }
    if (has_labels) {
        headings.insert(kind == PairTable::queue ? headings.begin() + 2 : headings.end(),
                        {"source_label", "target_label"});
    }
    return headings;
}

class PairSpeller {
public:
    PairSpeller(ConsensusReport const& report, PairTable kind, int threads)
        : report_(report), kind_(kind), describer_(report, {threads}) {
        // Coalitions are numbered as they come, so the first are the usual ones.
        constexpr std::size_t most_kept = 2048;
        for (std::size_t c = 0; c < std::min(most_kept, report.result.coalitions.size()); ++c) {
            proposers_.push_back(proposers_in(c));
        }
    }

    /// `first` and `last` are places in the queue, or else among all the pairs.
    void add_rows(WrittenRows& rows, std::size_t first, std::size_t last) const {
        auto const& result = report_.result;
        std::vector<std::size_t> pairs(last - first);
        std::size_t count = 0;
        for (auto i = first; i < last; ++i) {
            pairs[count] = kind_ == PairTable::queue ? result.queue[i] : i;
            count += kind_ != PairTable::kept || result.pairs[i].kept ? 1 : 0;
        }
        pairs.resize(count);
        auto const rivals = describer_.rivals_of(pairs);
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            add_row(rows, result.pairs[pairs[i]], rivals[i]);
        }
    }

private:
    void add_row(WrittenRows& rows, ConsensusPair const& pair, detail::Rivals const& rivals) const {
        add_name(rows, report_.sources, pair.source);
        add_name(rows, report_.targets, pair.target);
        if (kind_ == PairTable::queue) {
            add_labels(rows, pair);
        }
        detail::append_probability<6>(rows.text, pair.probability);
        rows.add_plain();
        rows.add_count(std::ssize(report_.result.coalitions[pair.coalition]));
        rows.add(pair.coalition < proposers_.size()
                     ? std::string_view(proposers_[pair.coalition])
                     : std::string_view(proposers_in(pair.coalition)),
                 true);
        for (std::size_t i = 0; i < rivals.entries(); ++i) {
            if (i > 0) {
                rows.text += list_mark;
            }
            describer_.append_entry(rows.text, rivals, i);
        }
        rows.end_cell(true);
        if (kind_ == PairTable::queue) {
            rows.add(pair_id(report_.sources[pair.source], report_.targets[pair.target]));
            rows.add("");
        } else {
            if (kind_ == PairTable::all) {
                rows.add(pair.kept ? "true" : "false");
            }
            add_labels(rows, pair);
        }
        rows.end_row();
    }

    void add_name(WrittenRows& rows, ElementNames const& names, Element element) const {
        if (kind_ == PairTable::queue && needs_apostrophe(names[element])) {
            rows.text += '\'';
        }
        detail::append_name(rows.text, names, element);
        rows.end_cell(kind_ != PairTable::queue && rows.separator == ',');
    }

    void add_labels(WrittenRows& rows, ConsensusPair const& pair) const {
        if (report_.has_labels()) {
            rows.add(report_.labels[0][pair.source], true);
            rows.add(report_.labels[1][pair.target], true);
        }
    }

    [[nodiscard]] std::string proposers_in(std::size_t coalition) const {
        return fmt::to_string(fmt::join(describer_.labels_of(coalition), {&list_mark, 1}));
    }

    /// Spreadsheets that open a text file split it at commas and semicolons too, but not at bars.
    static constexpr char list_mark = '|';

    ConsensusReport const& report_;
    PairTable kind_;
    detail::PairDescriber describer_;
    std::vector<std::string> proposers_;  ///< By coalition.
};

}  // namespace

void write_pair_table(OutputFile& file, ConsensusReport const& report, PairTable kind,
                      char separator, int threads) {
    file.write(fmt::format(
        "{}\n", fmt::join(headings_of(kind, report.has_labels()), std::string(1, separator))));
    PairSpeller const speller(report, kind, threads);
    auto const& result = report.result;
    auto const is_plain = [&](auto const& text) { return is_plain_text(text, separator); };
    bool const are_plain = !report.has_labels() && is_plain(report.sources) &&
                           is_plain(report.targets) &&
                           std::ranges::all_of(report.inputs, is_plain, &ConsensusInput::label);
    write_rows(file, {.separator = separator, .has_plain_text = are_plain},
               kind == PairTable::queue ? result.queue.size() : result.pairs.size(), threads,
               [&](WrittenRows& rows, std::size_t first, std::size_t last) {
                   speller.add_rows(rows, first, last);
               });
}

bool is_own_heading(std::string_view heading) {
    std::array const cells = {std::string(heading)};
    auto own = headings_of(PairTable::queue, true);
    own.emplace_back("kept");
    return std::ranges::any_of(
        own, [&](auto const& each) { return column_called(cells, each).has_value(); });
}

bool needs_apostrophe(std::string_view name) {
    auto const first = name.find_first_not_of('\'');
    return is_formula(name) || (first != name.npos && name[first] == '#');
}

}  // namespace epitome::io
