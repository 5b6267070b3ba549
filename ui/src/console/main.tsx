import "../design/theme.css";
