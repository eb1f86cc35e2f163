/// The consensus of named alignments: what `epitome consensus` and Python's `consensus` do, but for
/// reading and writing.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "epitome/consensus/consensus.hpp"
#include "epitome/jobs/element_names.hpp"
#include "epitome/jobs/named_problem.hpp"
#include "epitome/jobs/numbered_problem.hpp"
#include "epitome/jobs/options.hpp"

namespace epitome {

/// A word of letters and digits that stands for the pair. A spreadsheet may turn the name 007 into
/// 7 or SEPT2 into a date, but it leaves this alone.
[[nodiscard]] std::string pair_id(std::string_view source, std::string_view target);

/// What a curator means by a cell such as "Yes", "n", "1" or "?", if that is clear.
[[nodiscard]] std::optional<Verdict> parse_verdict(std::string_view cell);

/// "yes", "no", "unsure", or empty for none.
[[nodiscard]] std::string_view spelling_of(Verdict verdict);

struct NamedVerdict {
    std::string source;
    std::string target;
    Verdict verdict = Verdict::none;
    std::string id = {};  ///< Empty, or a `pair_id`. It decides where the names have changed.
    Location location = {};
};

struct ConsensusRequest {
    NamedProblem problem = {};  ///< Only its inputs, base and reference are used.
    std::vector<NamedVerdict> verdicts = {};

    bool one_to_one = false;
    /// Each is NAME=GLOB, or a further GLOB for the family before it. A glob is matched against an
    /// input's name, with or without its folders and its extension.
    std::vector<std::string> families = {};
    std::size_t review = 0;
    Execution execution = {};
};

[[nodiscard]] Options options_of(ConsensusRequest& request);

struct ConsensusInput {
    std::string name;
    std::string label = {};   ///< The name without the folders that all inputs share.
    std::string family = {};  ///< As declared, or else its first label. Empty if it stands alone.
    std::optional<Accuracy> accuracy = {};  ///< Against the reference, if there is one.
};

/// A pair as a curator sees it.
struct DescribedPair {
    std::string source;
    std::string target;
    double probability = 0;
    bool kept = false;
    Verdict verdict = Verdict::none;
    std::vector<std::string> proposers = {};  ///< The inputs' labels, sorted.
    /// The likeliest pairs with the same source or target, such as "a -> y (0.31)". Where there are
    /// many, the last entry counts the rest.
    std::vector<std::string> rivals = {};
};

struct ConsensusReport {
    ElementNames sources;
    ElementNames targets;
    std::optional<int> base = {};  ///< What rows are counted from, if any input is rows.
    Consensus result = {};

    std::vector<ConsensusInput> inputs = {};  ///< A table of rows gives one for each row.
    std::optional<Accuracy> accuracy = {};    ///< Of the kept pairs, if there is a reference.
    std::vector<Message> warnings = {};
};

/// Throws InputError where the families or the verdicts do not fit the inputs.
[[nodiscard]] ConsensusReport run_consensus(ConsensusRequest request);

/// `ConsensusOptions::families` for inputs of these names, from `ConsensusRequest::families`.
[[nodiscard]] std::vector<std::optional<std::size_t>> declared_families(
    std::span<std::string const> declarations, std::span<std::string const> names);

/// Of the kept pairs.
[[nodiscard]] Accuracy accuracy_of(Consensus const& result, Reference const& truth);

/// Puts the pairs of a report into words. The report must outlive it.
class PairDescriber {
public:
    explicit PairDescriber(ConsensusReport const& report);

    /// `pair` is an index into the result's `pairs`.
    [[nodiscard]] DescribedPair operator()(std::size_t pair) const;

private:
    ConsensusReport const& report_;
    /// For the sources and for the targets: the pairs by element, the likeliest first, and where
    /// those of each element start.
    std::array<std::vector<std::size_t>, 2> ranked_;
    std::array<std::vector<std::size_t>, 2> starts_;
};

}  // namespace epitome
