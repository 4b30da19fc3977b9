#include "apps/dh/progress_bar.h"

#include <cstdio>

#include "base/system.h"

namespace dh::apps {
namespace {

constexpr std::uint64_t bar_width = 24;
constexpr std::chrono::milliseconds redraw_interval(50);

void replace_line(std::string_view text) {
    std::ignore = std::fputs(fmt::format("\r{}\x1b[K", text).c_str(), stderr);
}

}  // namespace

ProgressBar::ProgressBar() : columns_(terminal_width()) {}

ProgressBar::~ProgressBar() {
    if (!stage_.empty()) replace_line("");
}

void ProgressBar::show(const compiler::Progress& progress) {
    const auto now = std::chrono::steady_clock::now();
    if (!columns_ || progress.total == 0 || (progress.stage == stage_ && now - drawn_at_ < redraw_interval)) return;
    stage_ = progress.stage;
    drawn_at_ = now;
    const std::string filled(progress.done * bar_width / progress.total, '#');
    const std::string line = fmt::format("[{:.<{}}] {:3}% {} {}", filled, bar_width,
                                         progress.done * 100 / progress.total, stage_, progress.pallet);
    replace_line(std::string_view(line).substr(0, *columns_ - 1));
}

}  // namespace dh::apps
