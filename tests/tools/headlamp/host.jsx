// Headlamp's own plugin loader, router and API client, as its plugin tool ships them, with no frame.
import "@kinvolk/headlamp-plugin/lib/i18n/config.js";
// Headlamp's modules import each other, and load only if this comes before the others.
import "@kinvolk/headlamp-plugin/lib/index.js";
import { lightTheme } from "@kinvolk/headlamp-plugin/lib/components/App/defaultAppThemes.js";
import RouteSwitcher from "@kinvolk/headlamp-plugin/lib/components/App/RouteSwitcher.js";
import { createMuiTheme } from "@kinvolk/headlamp-plugin/lib/lib/themes.js";
import Plugins from "@kinvolk/headlamp-plugin/lib/plugin/Plugins.js";
import { setConfig } from "@kinvolk/headlamp-plugin/lib/redux/configSlice.js";
import store from "@kinvolk/headlamp-plugin/lib/redux/stores/store.js";
import { ThemeProvider } from "@mui/material";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { SnackbarProvider } from "notistack";
import { createRoot } from "react-dom/client";
import { Provider, useSelector } from "react-redux";
import { BrowserRouter } from "react-router-dom";

function Routes() {
  const loaded = useSelector(({ plugins }) => plugins.loaded);
  return loaded && <RouteSwitcher requiresToken={() => false} />;
}

// Logged in already, since the check of a login gives up after five seconds.
const queries = new QueryClient({ defaultOptions: { queries: { staleTime: Infinity } } });
queries.setQueryData(["auth", "orchard"], {});
store.dispatch(setConfig({ clusters: { orchard: { name: "orchard" } } }));
createRoot(document.body.appendChild(document.createElement("div"))).render(
  <Provider store={store}>
    <QueryClientProvider client={queries}>
      <ThemeProvider theme={createMuiTheme(lightTheme)}>
        <SnackbarProvider>
          <BrowserRouter>
            <Plugins />
            <Routes />
          </BrowserRouter>
        </SnackbarProvider>
      </ThemeProvider>
    </QueryClientProvider>
  </Provider>,
);
