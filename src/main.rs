fn main() -> std::process::ExitCode {
    // On a server, Mesa's layer for choosing a device prints an alarming error while it looks for a Wayland socket in a
    // folder that is not named. skelview chooses for itself.
    #[cfg(target_os = "linux")]
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: the C driver reads only the environment, and no other thread exists yet to race with this write.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    // It is empty until `make web` has run; see build.rs.
    skelview::output::set_web_viewer(include_str!(env!("SKELVIEW_WEB_VIEWER")));
    skelview::app::main(&Vec::from_iter(std::env::args_os())).into()
}
