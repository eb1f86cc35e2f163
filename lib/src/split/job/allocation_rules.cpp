#include "split/job/allocation_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "core/names.hpp"
#include "core/text.hpp"
#include "epitome/jobs/allocation.hpp"
#include "split/job/pair_design.hpp"
#include "table/categories.hpp"

namespace epitome {
namespace {

/// Gives the request parts if it has only capacities, and then a capacity for each, in their order.
void match_capacities(SplitRequest& request, std::size_t rows) {
    auto& capacities = request.capacities;
    auto& shares = request.options.shares;
    auto const names = std::exchange(request.capacity_names, {});
    if (request.folds > 0) {
        shares.assign(std::min(rows + 1, std::exchange(request.folds, 0)), 1);
    }
    if (shares.empty()) {
        auto const needed = std::ceil(static_cast<double>(rows) / capacities.front());
        shares = capacities.size() > 1
                     ? capacities
                     : std::vector<double>(static_cast<std::size_t>(std::max(2.0, needed)), 1);
    }
    if (capacities.size() == 1 && names.empty()) {
        capacities.resize(shares.size(), capacities.front());
    }
    if (request.part_names.empty() && names.size() == shares.size()) {
        request.part_names = names;
    }
    if (!names.empty()) {
        // A part that is not named has room for every row.
        std::vector in_order(shares.size(), static_cast<double>(std::numeric_limits<Part>::max()));
        for (std::size_t i = 0; i < names.size(); ++i) {
            auto const part = std::ranges::find(request.part_names, names[i]);
            if (part == request.part_names.end()) {
                throw InputError(unknown_name_message("part", names[i], request.part_names));
            }
            in_order.at(part - request.part_names.begin()) = capacities[i];
        }
        capacities = in_order;
    }
    if (capacities.size() != shares.size()) {
        throw InputError(mention("capacity") + fmt::format(" has {} numbers for {} parts",
                                                           capacities.size(), shares.size()));
    }
}

/// The different allocations of the first arm and this one, as a test sees them: one and its mirror
/// image are the same. Counting stops once they are surely enough.
std::size_t count_allocations(detail::SplitPlan const& plan, LabelsView labels, Part arm,
                              std::size_t enough) {
    constexpr std::size_t most_draws = 400;
    constexpr std::size_t telling_run = 16;
    detail::PairDesign const pair(plan.table.report.encoded.points, plan.options, labels, arm, {},
                                  true);
    std::set<std::uint64_t> seen;
    for (std::size_t draw = 0; draw < most_draws && seen.size() < enough; ++draw) {
        auto drawn = pair.draw(draw);
        for (Part const first = drawn.front(); Part & label : drawn) {
            label = label == first ? 0 : 1;
        }
        seen.insert(detail::fingerprint_of(drawn));
        if (draw + 1 == telling_run && seen.size() == telling_run) {
            return enough;
        }
    }
    return seen.size();
}

/// Whether a heading such as `record_id`, `Patient No.` or `mouse` says whose row it is.
bool names_participants(std::string const& heading) {
    static constexpr std::array alone = {"record", "patient",   "subject", "subj",  "participant",
                                         "person", "volunteer", "usubj",   "mouse", "mrn"};
    static constexpr std::array numbered = {"p",   "pt",    "pat",   "ppt",
                                            "rat", "study", "child", "animal"};
    auto word = lower_case(heading);
    std::erase_if(word, [](unsigned char letter) { return std::isalnum(letter) == 0; });
    constexpr std::array<std::string_view, 6> endings = {"id", "no", "nr", "num", "number", "code"};
    return word == "id" || std::ranges::count(alone, word) > 0 ||
           std::ranges::any_of(endings, [&](std::string_view ending) {
               if (!word.ends_with(ending)) {
                   return false;
               }
               auto const stem = word.substr(0, word.size() - ending.size());
               return std::ranges::count(alone, stem) + std::ranges::count(numbered, stem) > 0;
           });
}

void warn_of_few_allocations(detail::SplitPlan const& plan, SplitReport& report) {
    constexpr std::size_t enough = 21;  // for a p-value under 0.05
    auto const& options = plan.options;
    auto const& units = report.groups.empty() ? report.sizes : report.groups;
    Part const smallest =
        static_cast<Part>(std::min_element(units.begin() + 1, units.end()) - units.begin());
    // Only a search for the most even split has few results on many rows.
    std::size_t const most_units = options.method == detail::nearly_random_name ? 60 : 500;
    bool const is_plate = !report.capacities.empty() || !options.apart.empty();
    if (is_plate || report.labels.empty() || !detail::can_draw_again(options, {}) ||
        std::ranges::min(units) == 0 || units.front() + units[smallest] > most_units) {
        return;
    }
    std::size_t count = 1;
    try {
        count = count_allocations(plan, report.labels, smallest, enough);
    } catch (InputError const&) {
        return;  // The two arms alone cannot be split at their shares.
    }
    if (count < enough) {
        report.warnings.emplace_back(fmt::format(
            "this design can divide two of the arms in only {} way{}, so even the largest effect "
            "would have a p-value of about {:.2g}. To reach 0.05, it needs more {}{}",
            count, count == 1 ? "" : "s", 1 / static_cast<double>(count),
            report.groups.empty() ? "rows" : "groups",
            options.method != detail::nearly_random_name ? ", or the default method"
            : options.strata.empty()                     ? ""
                                                         : ", or fewer strata"));
    }
}

}  // namespace

Options allocation_options(SplitRequest& request) {
    auto options = options_of(request);
    std::erase_if(options, [](Option const& option) { return option.name == "gap"; });
    for (auto& option : options) {
        if (option.name == "method") {
            option.help = "How to allocate. The default is nearly-random; fair is the most even";
        } else if (option.name == "copies") {
            option.help = "Whether equal rows belong in one part";
            option.field = OptionField::taking<std::string>(
                [&](auto const& word) {
                    request.options.keep_duplicates_together |= word == "together";
                },
                "free");
        } else if (option.name == "seed") {
            option.help = "Repeats an allocation. Without it, a secret one is drawn";
            option.field = OptionField::taking<std::uint64_t>(
                [&](std::uint64_t seed) { request.options.seed = seed; });
        }
    }
    options.push_back({.name = "capacity",
                       .field = request.capacities,
                       .help = "The most rows that a part may hold, or with names: A=96,B=92",
                       .placeholder = "N",
                       .least = 1,
                       .item_names = &request.capacity_names});
    return options;
}

SplitRequest with_shares_of_capacities(SplitRequest const& request, std::size_t rows) {
    SplitRequest settled{.options = request.options,
                         .folds = request.folds,
                         .fixed_name = request.fixed_name,
                         .part_names = request.part_names,
                         .capacities = request.capacities,
                         .capacity_names = request.capacity_names};
    detail::fit_to_capacities(settled, rows);
    return settled;
}

std::uint64_t secret_seed() {
    // Readers of JSON keep whole numbers exactly up to this.
    constexpr std::uint64_t largest = std::uint64_t{1} << std::numeric_limits<double>::digits;
    std::random_device device;
    return std::uniform_int_distribution<std::uint64_t>(1, largest)(device);
}

void detail::refuse_repeated_participants(SplitRequest const& request) {
    auto const& selection = request.selection;
    if (!selection.group.empty() || !request.options.groups.empty() ||
        !request.capacities.empty() || !selection.columns.empty()) {
        return;
    }
    auto const headings = headings_of(request.table);
    // REDCap lets each project name its participants' column, but always exports it first.
    bool const is_redcap = std::ranges::any_of(
        headings, [](Column const& column) { return column.name.starts_with("redcap_"); });
    for (std::size_t j = 0; j < headings.size(); ++j) {
        auto const& name = headings[j].name;
        if ((!names_participants(name) && !(is_redcap && j == 0)) ||
            same_name(name, selection.id) || same_name(name, selection.stratify) ||
            same_name(name, selection.apart) ||
            std::ranges::count(find_listed_columns(headings, selection.ignore), j) > 0) {
            continue;
        }
        if (auto const values = categories_of(column_at(request.table, j));
            values.levels() > 1 && values.levels() + values.missing() < request.table.rows()) {
            throw InputError(
                {request.table.name},
                fmt::format("{} has {} values in {} rows, so one participant could be in two arms. "
                            "Give ",
                            excerpt(name), values.levels(), request.table.rows()) +
                    mention("group", name) + " with " + mention("count", "groups") +
                    " or, if the rows may be parted, " + mention("ignore", name));
        }
    }
}

void detail::fit_to_capacities(SplitRequest& request, std::size_t rows) {
    auto& capacities = request.capacities;
    if (capacities.empty()) {
        return;
    }
    if (!std::ranges::all_of(capacities, [](double n) { return n >= 1 && n == std::floor(n); })) {
        throw InputError(mention("capacity") + " counts rows, so it must be a whole number from 1");
    }
    match_capacities(request, rows);
    auto left = static_cast<double>(rows);
    if (double const room = std::reduce(capacities.begin(), capacities.end()); room < left) {
        throw InputError(
            fmt::format("the {} parts have room for {} rows, and the table has {}. Add "
                        "a part, or raise the ",
                        capacities.size(), room, rows) +
            mention("capacity"));
    }
    auto& shares = request.options.shares;
    if (request.options.counts_groups) {
        return;
    }
    std::vector<std::size_t> order(shares.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t part) { return capacities[part] / shares[part]; });
    double open = std::reduce(shares.begin(), shares.end());
    if (left * shares[order.front()] <= open * capacities[order.front()]) {
        return;
    }
    for (std::size_t const part : order) {
        double const own = std::min(capacities[part], left * shares[part] / open);
        open -= std::exchange(shares[part], own);
        left -= own;
    }
}

std::optional<std::size_t> detail::first_overfull(std::span<std::size_t const> sizes,
                                                  std::span<double const> capacities) {
    for (std::size_t part = 0; part < capacities.size(); ++part) {
        if (static_cast<double>(sizes[part]) > capacities[part]) {
            return part;
        }
    }
    return std::nullopt;
}

void detail::check_allocation(SplitPlan const& plan, SplitReport& report) {
    if (auto const part = first_overfull(report.sizes, report.capacities)) {
        throw InputError(
            fmt::format("the rows that stay together or stay put give a part {} rows, over its ",
                        report.sizes[*part]) +
            mention("capacity") + fmt::format(" of {}. Add a part", report.capacities[*part]));
    }
    warn_of_few_allocations(plan, report);
}

}  // namespace epitome
