#include "plan/inspection.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/parallel.hpp"

namespace epitome::experiments {
namespace {

constexpr std::size_t max_skipped_settings = 100'000;

/// Words an error for a config. If it has no place of its own, it gets that of the entry.
std::string at_entry(Settings const& entry, InputError const& error) {
    return Message(error.location().file.empty() ? entry.location() : Location(),
                   error.message().worded(as_key))
        .worded();
}

/// The text of an error without the config's line, which would differ between equal configs.
std::string without_place(InputError const& error) {
    auto const place = Message(error.location(), "").worded();
    return error.message().worded(as_key).substr(place.size());
}

class Inspector {
public:
    explicit Inspector(Plan const& plan) : plan_(plan) {}

    void inspect(std::size_t index, DataSets& data, Messenger const& warn) {
        auto const instance = plan_.instances().at(index);
        bool const has_files = !data_identity(plan_.instances(), instance).empty();
        Workload::Sizes sizes;
        try {
            load_data(plan_, instance, data, warn);
            if (plan_.code_of(Code::Role::generator, instance) != nullptr) {
                return;  // Nothing is known of its instances until they are made.
            }
            sizes =
                workload_.sizes ? workload_.sizes(instance, data_of(plan_, instance, data)) : sizes;
        } catch (InputError const& error) {
            if (!has_files) {
                throw InputError(at_entry(instance, error));
            }
            faults_.push_back(at_entry(instance, error));
            return;
        }
        for (std::size_t method = 0; workload_.check && method < plan_.methods().size(); ++method) {
            check_pair({index, 0, method}, instance, data_of(plan_, instance, data), sizes);
        }
        if (has_files) {
            found_.fitness.sizes.emplace(index, std::move(sizes));
        }
    }

    Inspection finish(Messenger const& warn) {
        std::set<std::string> seen;
        std::erase_if(faults_, [&](auto const& fault) { return !seen.insert(fault).second; });
        if (!faults_.empty()) {
            auto const hint = has_misfit_ ? "\nTo leave out what a method cannot take, add "
                                            "'skip_unfit: true'"
                                          : "";
            throw InputError(faults_.size() == 1 ? faults_.front() + hint
                                                 : fmt::format("{} faults:\n  {}{}", faults_.size(),
                                                               fmt::join(faults_, "\n  "), hint));
        }
        auto const& skipped = found_.fitness.skipped;
        if (!skipped.empty()) {
            auto const& [setting, reason] = *skipped.begin();
            auto const first =
                fmt::format("{}: {}", plan_.describe(setting.first, setting.second), reason);
            auto const settings = plan_.instances().size() * plan_.methods().size();
            if (skipped.size() == settings) {
                throw InputError("every task would be skipped, such as " + first);
            }
            warn(fmt::format("{} of {} settings are skipped, such as {}", skipped.size(), settings,
                             first));
        }
        return std::move(found_);
    }

private:
    void check_pair(Coordinates const& at, Settings const& instance, std::string_view data,
                    Workload::Sizes const& sizes) {
        auto const method = plan_.methods().at(at.method);
        try {
            workload_.check(instance, method, data);
            found_.task_bytes = std::max(found_.task_bytes, workload_.memory(sizes, method));
        } catch (InputError const& error) {
            auto& skipped = found_.fitness.skipped;
            if (plan_.skips_unfit() && skipped.size() == max_skipped_settings) {
                throw InputError(
                    fmt::format("more than {} settings would be skipped", skipped.size()));
            }
            if (plan_.skips_unfit()) {
                skipped[{at.instance, at.method}] = without_place(error);
            } else if (data.empty()) {
                // A sweep of a generator may have the same fault a million times over.
                throw InputError(at_entry(method, error));
            } else {
                has_misfit_ = true;
                faults_.push_back(
                    fmt::format("{} (on {})", at_entry(method, error),
                                instance.text(instance.has("files") ? "files" : "pairs")));
            }
        }
    }

    Plan const& plan_;
    Workload const& workload_ = plan_.workload();
    Inspection found_;
    std::vector<std::string> faults_;
    bool has_misfit_ = false;
};

}  // namespace

Inspection inspect(Plan const& plan, DataSets& data, Execution const& execution,
                   Messenger const& warn) {
    Inspector inspector(plan);
    for (std::size_t index = 0; index < plan.instances().size(); ++index) {
        report_progress(execution, 0);
        inspector.inspect(index, data, warn);
    }
    return inspector.finish(warn);
}

}  // namespace epitome::experiments
