// Setting a robot up, and the address at which robots find the server.
export { AddressNotice } from "./AddressNotice";
export { BindDialog } from "./BindDialog";
